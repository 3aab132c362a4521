package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A part of a document. An alias is the very node that its anchor marks, so nodes are shared. */
public sealed interface YamlNode {
  Place place();

  default ExpandedSize extent() {
    return ExpandedSize.LEAF;
  }

  /** What sort of node this is, for a message. It never shows the content, which may be secret. */
  String describeType();

  /**
   * Nothing, {@code ~} or {@code null}.
   *
   * @param blank whether nothing at all was written, which may be a slip
   */
  record Null(Place place, boolean blank) implements YamlNode {
    public Null(Place place) {
      this(place, false);
    }

    @Override
    public String describeType() {
      return "nothing";
    }
  }

  /**
   * Text as typed.
   *
   * @param plain whether it had no quotes, so that an expression may take it for a number or a flag
   */
  record Scalar(
      String text, boolean plain, boolean secret, Place place, List<SecretPart> secretParts)
      implements YamlNode {
    /** Text that is secret as a whole, or not at all. */
    public Scalar(String text, boolean plain, boolean secret, Place place) {
      this(
          text,
          plain,
          secret,
          place,
          secret ? SecretPart.allOf(text, Optional.empty()) : List.of());
    }

    public static Scalar plain(String text, Place place) {
      return new Scalar(text, true, false, place);
    }

    public Value.Text toValue() {
      return new Value.Text(text, secret, place, secretParts);
    }

    /** The truth that YAML 1.1 gives this text, or null if it is no such word. */
    public @Nullable Boolean asFlag() {
      return switch (text) {
        case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON" -> true;
        case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF" -> false;
        default -> null;
      };
    }

    @Override
    public String describeType() {
      return "text";
    }

    @Override
    public String toString() {
      return secret ? "(secret)" : text;
    }
  }

  /**
   * Text that lacks a part, because a variable in it has no value. It may be a file's content.
   * Whatever else takes it reports the problem, since {@code /srv/SITE/} would become all of {@code
   * /srv/}.
   */
  record IncompleteText(Scalar text, Problem problem) implements YamlNode {
    /** Stands for the variable itself. */
    public IncompleteText(Place place, String message) {
      this(Scalar.plain("", place), new Problem(place, message));
    }

    /** Whether there is no text besides the missing part. */
    public boolean isEmpty() {
      return text.text().isBlank();
    }

    @Override
    public Place place() {
      return text.place();
    }

    @Override
    public String describeType() {
      return isEmpty() ? "nothing" : "text";
    }
  }

  /** A list. */
  record Sequence(List<YamlNode> items, Place place, ExpandedSize extent) implements YamlNode {
    public Sequence(List<YamlNode> items, Place place) {
      this(items, place, ExpandedSize.ofItems(items));
    }

    @Override
    public String describeType() {
      return "a list";
    }
  }

  /** A key, its own place, and its value. */
  record Entry(String key, Place place, YamlNode value) {}

  /** A map in the order written, with merge keys already applied. */
  record Mapping(Map<String, Entry> entries, Place place, ExpandedSize extent) implements YamlNode {
    public Mapping(Map<String, Entry> entries, Place place) {
      this(entries, place, ExpandedSize.ofEntries(entries.values()));
    }

    /** The value of a key, or null if the key is missing or unset. */
    public @Nullable YamlNode get(String key) {
      Entry entry = entries.get(key);
      return entry == null || entry.value() instanceof Null ? null : entry.value();
    }

    @Override
    public String describeType() {
      return "a map";
    }
  }

  /** A value that has yet to be worked out. */
  record Tagged(YamlTag tag, YamlNode argument, Place place) implements YamlNode {
    @Override
    public ExpandedSize extent() {
      return new ExpandedSize(argument.extent().values(), argument.extent().depth(), true);
    }

    @Override
    public String describeType() {
      return tag.spelling();
    }
  }

  /** Binary content or a reference: the engine takes it as it is, and no template can read it. */
  record Opaque(Value value) implements YamlNode {
    @Override
    public Place place() {
      return value.place();
    }

    @Override
    public String describeType() {
      return value instanceof Value.Reference ? "a !ref" : "binary content";
    }
  }

  /** Stands where a value could not be read, so that the rest of the document still can be. */
  record Faulty(Problem problem) implements YamlNode {
    @Override
    public Place place() {
      return problem.place();
    }

    @Override
    public ExpandedSize extent() {
      return new ExpandedSize(1, 0, true);
    }

    @Override
    public String describeType() {
      return "a faulty value";
    }
  }
}
