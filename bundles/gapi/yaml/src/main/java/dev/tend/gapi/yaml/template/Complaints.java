package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.interpret.OutputTooBigException;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.interpret.UnknownTagException;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Words what ended a rendering. The library's own words may quote values, so none are kept. */
final class Complaints {
  private Complaints() {}

  static InvalidGraphException about(Throwable failure, Place place, int line) {
    String message = "the template cannot be rendered; check the statement and its values";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof Mistake.InVariable variable) {
        return variable.problems;
      }
      String known = explain(cause);
      message = known == null ? message : known;
    }
    return new InvalidGraphException(List.of(at(place, line, message)));
  }

  /** A problem in a line of the template that is at that place. */
  static Problem at(Place place, int line, String message) {
    if (place.line() == 0) {
      return new Problem(new Place(place.file(), Math.max(line, 1), 0), message);
    }
    return new Problem(
        place, line > 1 ? "in line " + line + " of this template: " + message : message);
  }

  private static @Nullable String explain(Throwable cause) {
    return switch (cause) {
      case Mistake mistake -> mistake.getMessage();
      case OutputTooBigException _ -> Data.TOO_LONG;
      case StackOverflowError _ -> "the template or its values are nested too deeply";
      default -> null;
    };
  }

  /** The mistake behind an error that the library would only have noted, and carried on. */
  static Mistake of(TemplateError error) {
    if (error.getException() instanceof UnknownTagException unknown) {
      return Statements.unknown(unknown.getTag());
    }
    String message = String.valueOf(error.getMessage());
    if (error.getReason() == TemplateError.ErrorReason.OUTPUT_TOO_BIG) {
      return new Mistake(Data.TOO_LONG);
    } else if (message.contains("Missing end tag") || message.contains("Mismatched end tag")) {
      return new Mistake("a block is not closed; each {% if %} needs its {% endif %}, and so on");
    } else if (message.contains("Missing start tag")) {
      return new Mistake("this ends a block that was never started");
    }
    return new Mistake("the template's syntax is wrong here");
  }
}
