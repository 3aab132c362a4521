package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Turns SnakeYAML's errors into messages with a cure. Its own messages are never shown, because
 * they quote the file, and the line may hold a secret.
 */
final class YamlSyntaxErrors {
  private static final String BAD_ESCAPE =
      "this backslash starts no escape that YAML knows; double it, or use single quotes";

  private YamlSyntaxErrors() {}

  static InvalidGraphException explain(
      String file, String text, StreamReader reader, RuntimeException broken) {
    if (broken instanceof ReaderException unprintable) {
      return controlCharacter(file, text, unprintable.getCodePoint());
    }
    if (!(broken instanceof MarkedYAMLException marked) || marked.getProblemMark() == null) {
      return new InvalidGraphException(
          new Place(file, reader.getLine() + 1, reader.getColumn() + 1),
          broken instanceof IllegalArgumentException ? BAD_ESCAPE : "invalid YAML");
    }
    String context = Objects.toString(marked.getContext(), "");
    String problem = Objects.toString(marked.getProblem(), "");
    boolean leftOpen =
        context.contains("a quoted scalar")
            || context.contains("simple key")
            || (context.contains("flow") && problem.contains("<stream end>"));
    Mark mark =
        leftOpen && marked.getContextMark() != null
            ? marked.getContextMark()
            : marked.getProblemMark();
    return new InvalidGraphException(
        new Place(file, mark.getLine() + 1, mark.getColumn() + 1),
        "invalid YAML: " + cure(context, problem, marked.getContextMark()));
  }

  private static String cure(String context, String problem, @Nullable Mark start) {
    String from = start == null ? "" : " that starts on line " + (start.getLine() + 1);
    if (problem.contains("TAB")) {
      return "a tab cannot indent; use spaces";
    } else if (problem.contains("cannot start any token")) {
      return "text cannot start with this character; put it in quotes";
    } else if (problem.contains("escape")) {
      return BAD_ESCAPE;
    } else if (context.contains("a quoted scalar")) {
      return "this quote is never closed";
    } else if (context.contains("simple key")) {
      return "this line needs a colon and a space after its key, or more indentation";
    } else if (problem.contains("mapping values are not allowed")) {
      return "a key cannot be here; check the indentation, and quote text that holds \": \"";
    } else if (problem.contains("sequence entries are not allowed")) {
      return "a list cannot start here; give each \"- \" its own line, or quote the text";
    } else if (context.contains("flow") && problem.endsWith("got [")) {
      return "inside [...] or {...}, text with brackets needs quotes, as in \"svc[web]\"";
    } else if (context.contains("flow") && problem.endsWith("got {")) {
      return "inside [...] or {...}, text with braces needs quotes, as in !text \"/srv/{{ a }}\"";
    } else if (context.contains("flow") && problem.contains("<stream end>")) {
      return "a bracket is never closed";
    } else if (context.contains("flow")) {
      return "a comma or the closing bracket is missing from the list or map" + from;
    } else if (context.contains("parsing a block") && problem.contains("<scalar>")) {
      return "more text follows a finished value; put the whole value in one pair of quotes";
    } else if (context.contains("parsing a block")) {
      return "this does not line up with the list or map" + from + "; check the indentation";
    } else if (context.contains("block scalar")) {
      return "the text of a | or > block starts on the next line, evenly indented";
    } else if (context.contains("alias") || context.contains("anchor") || context.contains("tag")) {
      return "text cannot start with *, & or !; put it in quotes";
    }
    return "check the indentation and the quotes here";
  }

  private static InvalidGraphException controlCharacter(String file, String text, int character) {
    return new InvalidGraphException(
        TextDecoder.placeOf(file, text, text.indexOf(character)),
        "YAML cannot hold the control character U+%04X; write it as \\u%04X in double quotes"
            .formatted(character, character));
  }
}
