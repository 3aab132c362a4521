package dev.tend.service.template.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The operations that are both a method of text and a filter. Each takes the call's arguments. */
public final class TextOperations {
  private TextOperations() {}

  public static String replace(String subject, Invocation call) {
    String old = call.requiredText("old");
    String replacement = call.requiredText("new");
    if (old.isEmpty() && !Dialect.isAnsible()) {
      throw new TemplateException("the text that replace should look for is empty");
    }
    Object limit = call.unlessNone("count");
    long count = limit == null ? -1 : Conversions.toLong(limit);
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

  public static List<Object> split(String text, Invocation call) {
    return split(text, call.unlessNone("sep"), call.optionalLong("maxsplit", -1));
  }

  static List<Object> split(String text, @Nullable Object separator, long most) {
    int maxSplits = Math.clamp(most, -1, Integer.MAX_VALUE - 1);
    if (separator == null) {
      return new ArrayList<>(PythonText.words(text, maxSplits));
    } else if (Conversions.toText(separator).isEmpty()) {
      throw new TemplateException("the separator of split is empty");
    }
    String literally = Pattern.quote(Conversions.toText(separator));
    return new ArrayList<>(List.of(text.split(literally, maxSplits < 0 ? -1 : maxSplits + 1)));
  }

  public static String join(String separator, List<Object> items) {
    StringBuilder text = new StringBuilder();
    String before = "";
    for (Object item : items) {
      SizeLimits.append(text, before + Conversions.print(item));
      before = separator;
    }
    return text.toString();
  }
}
