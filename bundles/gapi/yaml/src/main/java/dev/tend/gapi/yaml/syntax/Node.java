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
public sealed interface Node {
  Place place();

  default Extent extent() {
    return Extent.LEAF;
  }

  /** What sort of node this is, for a message. It never shows the content, which may be secret. */
  String sort();

  /**
   * Nothing, {@code ~} or {@code null}.
   *
   * @param blank whether nothing at all was written, which may be a slip
   */
  record Null(Place place, boolean blank) implements Node {
    public Null(Place place) {
      this(place, false);
    }

    @Override
    public String sort() {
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
      implements Node {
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

    /** The truth that YAML 1.1 gives this text, or null if it is no such word. */
    public @Nullable Boolean truth() {
      return switch (text) {
        case "true", "True", "TRUE", "yes", "Yes", "YES", "on", "On", "ON" -> true;
        case "false", "False", "FALSE", "no", "No", "NO", "off", "Off", "OFF" -> false;
        default -> null;
      };
    }

    @Override
    public String sort() {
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
  record FromBlank(Scalar text, Problem problem) implements Node {
    /** Stands for the variable itself. */
    public FromBlank(Place place, String message) {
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
    public String sort() {
      return isEmpty() ? "nothing" : "text";
    }
  }

  /** A list. */
  record Sequence(List<Node> items, Place place, Extent extent) implements Node {
    public Sequence(List<Node> items, Place place) {
      this(items, place, Extent.ofItems(items));
    }

    @Override
    public String sort() {
      return "a list";
    }
  }

  /** A key, its own place, and its value. */
  record Entry(String key, Place place, Node value) {}

  /** A map in the order written, with merge keys already applied. */
  record Mapping(Map<String, Entry> entries, Place place, Extent extent) implements Node {
    public Mapping(Map<String, Entry> entries, Place place) {
      this(entries, place, Extent.ofEntries(entries.values()));
    }

    /** The value of a key, or null if the key is missing or unset. */
    public @Nullable Node get(String key) {
      Entry entry = entries.get(key);
      return entry == null || entry.value() instanceof Null ? null : entry.value();
    }

    @Override
    public String sort() {
      return "a map";
    }
  }

  /** A value that has yet to be worked out. */
  record Tagged(Tag tag, Node argument, Place place) implements Node {
    @Override
    public Extent extent() {
      return new Extent(argument.extent().values(), argument.extent().depth(), true);
    }

    @Override
    public String sort() {
      return tag.spelling();
    }
  }

  /** Binary content or a reference: the engine takes it as it is, and no template can read it. */
  record Opaque(Value value) implements Node {
    @Override
    public Place place() {
      return value.place();
    }

    @Override
    public String sort() {
      return value instanceof Value.Reference ? "a !ref" : "binary content";
    }
  }

  /** Stands where a value could not be read, so that the rest of the document still can be. */
  record Faulty(Problem problem) implements Node {
    @Override
    public Place place() {
      return problem.place();
    }

    @Override
    public Extent extent() {
      return new Extent(1, 0, true);
    }

    @Override
    public String sort() {
      return "a faulty value";
    }
  }
}
