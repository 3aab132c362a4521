package dev.tend.gapi.puppet.translate;

import dev.tend.api.Bytes;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.kit.json.JsonObject;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The parameters of one resource, read as Puppet reads them. It notes which have been read, so that
 * none can be dropped in silence. Only {@link #content} and {@link #evenIfSensitive} read one that
 * is Sensitive.
 */
final class AttributeReader {
  /** These become the graph's edges and meta-parameters, or only affect Puppet's log. */
  private static final List<String> METAPARAMETERS =
      List.of("alias", "tag", "stage", "noop", "loglevel");

  final CatalogItem item;
  private final Set<String> unread;

  AttributeReader(CatalogItem item) {
    this.item = item;
    unread = new LinkedHashSet<>(item.parameters().entries().keySet());
    CatalogItem.RELATIONSHIPS.forEach(unread::remove);
    METAPARAMETERS.forEach(unread::remove);
  }

  boolean has(String name) {
    return item.parameters().has(name);
  }

  /** Marks attributes as read that cannot change the result. */
  void ignore(String... names) {
    List.of(names).forEach(unread::remove);
  }

  /** A string, a number, a boolean, a list or a {@link JsonObject} object. */
  Optional<Object> raw(String name) throws Untranslatable {
    if (item.isSensitive(name)) {
      throw new Untranslatable("its " + name + " is Sensitive");
    }
    return evenIfSensitive(name);
  }

  /** The caller must keep it a secret if it is one. */
  Optional<Object> evenIfSensitive(String name) throws Untranslatable {
    if (item.isDeferred(name)) {
      throw new Untranslatable("its " + name + " is Deferred");
    }
    unread.remove(name);
    return item.parameter(name);
  }

  /** One string, number or boolean, as text. */
  Optional<String> text(String name) throws Untranslatable {
    Object value = raw(name).orElse(null);
    return value == null ? Optional.empty() : Optional.of(scalar(name, value));
  }

  /** The attribute {@code name}, which defaults to the title. */
  String name() throws Untranslatable {
    return text("name").orElse(item.title());
  }

  /** Text that must match a regular expression. */
  Optional<String> matching(String name, String form) throws Untranslatable {
    Optional<String> text = text(name);
    if (text.isPresent() && !text.get().matches(form)) {
      throw unsupported(name);
    }
    return text;
  }

  /** None, one, or a flat list. */
  List<String> texts(String name) throws Untranslatable {
    List<String> texts = new ArrayList<>();
    for (Object one : CatalogItem.asList(raw(name))) {
      texts.add(scalar(name, one));
    }
    return texts;
  }

  boolean flag(String name, boolean unset) throws Untranslatable {
    return switch (text(name).orElse(Boolean.toString(unset))) {
      case "true", "yes" -> true;
      case "false", "no" -> false;
      default -> throw unsupported(name);
    };
  }

  /** Accepts the attribute only if it is one of these, or unset, which reads as empty text. */
  String allowOnly(String name, String... values) throws Untranslatable {
    Optional<String> value = text(name);
    if (value.isPresent() && !List.of(values).contains(value.get())) {
      throw new Untranslatable("Tend has nothing for " + name + " => " + value.get());
    }
    return value.orElse("");
  }

  /** Text or Binary, which is a secret if it is Sensitive. */
  Optional<Value> content(String name) throws Untranslatable {
    Object value = evenIfSensitive(name).orElse(null);
    boolean secret = item.isSensitive(name);
    if (value instanceof JsonObject rich && rich.text("__ptype").equals("Sensitive")) {
      value = rich.entries().getOrDefault("__pvalue", JsonObject.NULL);
    }
    return switch (value) {
      case null -> Optional.empty();
      case String text -> Optional.of(new Value.Text(text, secret, item.place()));
      case JsonObject rich when rich.text("__ptype").equals("Binary") ->
          Optional.of(new Value.Binary(decode(name, rich), secret, item.place()));
      default -> throw unsupported(name);
    };
  }

  private Bytes decode(String name, JsonObject binary) throws Untranslatable {
    try {
      return Bytes.copyOf(Base64.getDecoder().decode(binary.text("__pvalue").replace("\n", "")));
    } catch (IllegalArgumentException notBase64) {
      throw unsupported(name);
    }
  }

  private String scalar(String name, Object value) throws Untranslatable {
    if (value instanceof String || value instanceof Number || value instanceof Boolean) {
      return value.toString();
    }
    throw unsupported(name);
  }

  Untranslatable unsupported(String name) {
    return new Untranslatable("Tend has nothing for such a value of " + name);
  }

  /** A mistake for which Puppet would apply nothing at all. */
  InvalidGraphException refusal(String causeAndCure) {
    return new InvalidGraphException(item.place(), item + ": " + causeAndCure);
  }

  void requireAllRead() throws Untranslatable {
    if (!unread.isEmpty()) {
      String noun = unread.size() > 1 ? "attributes " : "attribute ";
      throw new Untranslatable("Tend has nothing for its " + noun + String.join(", ", unread));
    }
  }
}
