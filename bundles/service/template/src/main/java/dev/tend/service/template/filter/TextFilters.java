package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.FormatFilter;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.TextOperations;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;

/** The filters that change the case of text, trim it, split it, and replace parts of it. */
final class TextFilters {
  static final String NAMES =
      "lower upper capitalize title trim replace split format wordcount quote";

  private TextFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "lower" -> call.printed().toLowerCase(Locale.ROOT);
      case "upper" -> call.printed().toUpperCase(Locale.ROOT);
      case "capitalize" -> PythonText.capitalize(call.printed());
      case "title" ->
          PythonText.title(call.printed(), "[^-\\s({\\[<]+", PythonText::withUpperStart);
      case "trim" -> trim(call);
      case "replace" -> TextOperations.replace(call.printed(), call);
      case "split" -> TextOperations.split(call.strictText(), call);
      case "format" -> FormatFilter.apply(call);
      case "wordcount" -> Pattern.compile("(?U)\\w+").matcher(call.printed()).results().count();
      case "quote" ->
          quote(Dialect.isAnsible() && call.subject() instanceof NoneValue ? "" : call.printed());
      default -> throw new AssertionError(call.name());
    };
  }

  private static Object trim(Invocation call) {
    Object given = call.unlessNone("chars");
    IntPredicate unwanted =
        given == null ? PythonText::isSpace : c -> Conversions.toText(given).indexOf(c) >= 0;
    return PythonText.stripEnd(PythonText.stripStart(call.printed(), unwanted), unwanted);
  }

  /** Makes one word for a POSIX shell. */
  private static String quote(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\"'\"'") + "'";
  }
}
