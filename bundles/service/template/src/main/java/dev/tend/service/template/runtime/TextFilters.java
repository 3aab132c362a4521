package dev.tend.service.template.runtime;

import java.util.ArrayList;
import java.util.List;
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
      case "title" -> PythonText.title(call.printed(), "[^-\\s({\\[<]+");
      case "trim" -> trim(call);
      case "replace" -> replace(call);
      case "split" -> split(call);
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

  private static Object replace(Invocation call) {
    String old = call.requiredText("old");
    String replacement = call.requiredText("new");
    if (old.isEmpty() && !Dialect.isAnsible()) {
      throw new TemplateException("the text that replace should look for is empty");
    }
    Object limit = call.unlessNone("count");
    long count = limit == null ? -1 : Conversions.toLong(limit);
    String subject = call.printed();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (int at = subject.indexOf(old); count != 0 && at >= 0; count--) {
      SizeLimits.append(text.append(subject, copied, at), replacement);
      copied = at + old.length();
      if (old.isEmpty()) {
        at = at < subject.length() ? subject.offsetByCodePoints(at, 1) : -1;
      } else {
        at = subject.indexOf(old, copied);
      }
    }
    return text + subject.substring(copied);
  }

  private static Object split(Invocation call) {
    Object separator = call.unlessNone("sep");
    int maxSplits = Math.toIntExact(call.optionalLong("maxsplit", -1));
    if (separator == null) {
      return PythonText.words(call.text(), maxSplits);
    } else if (Conversions.toText(separator).isEmpty()) {
      throw new TemplateException("the separator of split is empty");
    }
    String literally = Pattern.quote(Conversions.toText(separator));
    return new ArrayList<>(
        List.of(call.text().split(literally, maxSplits < 0 ? -1 : maxSplits + 1)));
  }

  /** Makes one word for a POSIX shell. */
  private static String quote(String text) {
    return text.matches("[\\w@%+=:,./-]+") ? text : "'" + text.replace("'", "'\"'\"'") + "'";
  }
}
