package dev.tend.engine.bind;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the problems that are found while one resource's values are read.
 *
 * @param incomplete whether the resource has lost a field to a problem that is already reported
 * @param placeholders the fields that hold a placeholder, about which no more is reported
 */
record BindingContext(
    ResourceId id, List<Problem> problems, boolean incomplete, Set<String> placeholders) {
  private static final int LONGEST_QUOTE = 80;

  /** Reports a problem. The text is appended to the resource's id. */
  void report(Place place, String text) {
    problems.add(new Problem(place, id + text));
  }

  /** Reports a value of the wrong type. Returns null, for the caller to return in turn. */
  @Nullable Object mismatch(Value value, String field, String expected) {
    report(value.place(), ": " + field + " must be " + expected + ", not " + quote(value));
    return null;
  }

  /** Reports text with a lone surrogate, which UTF-8 cannot hold: it would be written as "?". */
  boolean isUnicode(String text, Place place, String field) {
    for (int i = 0; i < text.length(); ) {
      int point = text.codePointAt(i);
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        String flaw = " holds half of a surrogate pair (\\ud800 to \\udfff)";
        report(place, ": " + field + flaw + "; write the whole character");
        return false;
      }
      i += Character.charCount(point);
    }
    return true;
  }

  private static String quote(Value value) {
    return switch (value) {
      case Value.Text text when text.secret() -> "the secret given";
      case Value.Text text when text.text().length() > LONGEST_QUOTE ->
          "\"" + text.text().substring(0, LONGEST_QUOTE) + "...\"";
      case Value.Text text -> "\"" + text.text().replace("\n", "\\n") + "\"";
      case Value.Binary _ -> "binary content";
      case Value.Reference _ -> "a reference";
      case Value.Sequence _ -> "a list";
      case Value.Mapping _ -> "a map";
    };
  }
}
