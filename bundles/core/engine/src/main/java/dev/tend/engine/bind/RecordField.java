package dev.tend.engine.bind;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Default;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.NextToGraph;
import dev.tend.api.kind.Secret;
import dev.tend.engine.KindReference;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One component of a record of fields, with what its annotations say. */
final class RecordField {
  final String name;
  final boolean nextToGraph;
  final boolean identity;
  final @Nullable Secret secret;
  private final RecordComponent component;
  private final FieldType type;
  private final @Nullable String defaultText;
  private final boolean defaultsToName;

  RecordField(RecordComponent component) {
    this.component = component;
    name = snakeCase(component.getName());
    type = FieldTypes.of(component.getGenericType(), component);
    Default given = component.getAnnotation(Default.class);
    defaultText = given == null ? null : given.value();
    defaultsToName = component.isAnnotationPresent(DefaultsToName.class);
    identity = component.isAnnotationPresent(Identity.class);
    secret = component.getAnnotation(Secret.class);
    nextToGraph = component.isAnnotationPresent(NextToGraph.class);
  }

  /** Reads the field. After a problem it returns any default, so that checking can go on. */
  @Nullable Object read(Value value, BindingContext binding) {
    int problems = binding.problems().size();
    boolean refers = !ValueTrees.references(value).isEmpty();
    if (identity && (refers || ValueTrees.holdsSecret(value))) {
      String what = refers ? "a reference" : "a secret";
      binding.report(value.place(), ": " + name + " says what is managed, so it cannot be " + what);
      binding.placeholders().add(name);
      return null;
    }
    Object read = type.read(value, name, binding);
    if (read == null || refers || ValueTrees.holdsStandIn(value)) {
      binding.placeholders().add(name);
    }
    if (read == null && refers && required() && binding.problems().size() == problems) {
      binding.report(value.place(), ": " + name + " cannot be a reference; write its value out");
    }
    return read != null || identity ? read : defaultValue(value.place(), binding);
  }

  /** The value of the field when it is left out, or null if it is required. */
  @Nullable Object defaultValue(Place place, BindingContext binding) {
    String text = defaultsToName ? binding.id().name() : defaultText;
    if (text == null) {
      return type.valueIfOmitted();
    }
    String label = defaultsToName ? name + " (taken from the name)" : name;
    return type.read(new Value.Text(text, false, place), label, binding);
  }

  /** The text of the field in a declaration, or its default if it is left out. */
  String writtenIn(Declaration declared) {
    Value value = declared.fields().get(name).orElse(null);
    if (value != null) {
      return ValueTrees.plainText(value);
    }
    return defaultsToName ? declared.id().name() : Objects.requireNonNullElse(defaultText, "");
  }

  /** Whether it is a {@code Path}, or an optional one. */
  boolean isPath() {
    return component.getType() == Path.class
        || (component.getType() == Optional.class
            && component.getGenericType() instanceof ParameterizedType optional
            && optional.getActualTypeArguments()[0].equals(Path.class));
  }

  /** Whether the field is an enum that has this constant. */
  boolean hasChoice(String word) {
    return type.schema().get("enum") instanceof List<?> words && words.contains(word);
  }

  boolean required() {
    return !defaultsToName && defaultText == null && type.valueIfOmitted() == null;
  }

  KindReference.Field reference() {
    Doc doc = component.getAnnotation(Doc.class);
    StringBuilder meaning = new StringBuilder(doc == null ? "" : doc.value());
    for (KindReference.Field part : type.fields()) {
      if (!part.doc().isEmpty()) {
        meaning.append(" [").append(part.name()).append("] ").append(part.doc());
      }
    }
    return new KindReference.Field(
        name,
        type.description(),
        required(),
        defaultsToName ? Optional.of("the name") : Optional.ofNullable(defaultText),
        meaning.toString().strip(),
        type.schema());
  }

  /** Drops a last underscore, with which a field can be named like one of Java's keywords. */
  private static String snakeCase(String camel) {
    StringBuilder snake = new StringBuilder();
    int length = camel.length() - (camel.endsWith("_") ? 1 : 0);
    for (int i = 0; i < length; i++) {
      char c = camel.charAt(i);
      if (Character.isUpperCase(c)) {
        snake.append('_');
      }
      snake.append(Character.toLowerCase(c));
    }
    return snake.toString();
  }
}
