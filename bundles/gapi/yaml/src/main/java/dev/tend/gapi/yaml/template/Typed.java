package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.util.HasObjectTruthValue;
import com.hubspot.jinjava.util.ObjectTruthValue;
import dev.tend.gapi.yaml.syntax.Node;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A number or flag such as {@code 0644}, {@code 1.10} or {@code no}: it prints as it was typed. */
record Typed(String text, Object meaning) implements HasObjectTruthValue {
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,18}");
  private static final Pattern FRACTION = Pattern.compile("[-+]?[0-9]{1,18}\\.[0-9]{1,18}");

  /** What an unquoted scalar is to an expression. */
  static Object of(Node.Scalar scalar) {
    String text = scalar.text();
    Boolean truth = scalar.truth();
    Object meaning = truth == null ? number(text) : truth;
    if (meaning == null) {
      return text;
    }
    return Data.print(meaning).equals(text) ? meaning : new Typed(text, meaning);
  }

  static @Nullable Number number(String text) {
    if (WHOLE.matcher(text).matches()) {
      return Long.parseLong(text);
    }
    return FRACTION.matcher(text).matches() ? Double.valueOf(text) : null;
  }

  static Object meaningOf(Object value) {
    return value instanceof Typed typed ? typed.meaning : value;
  }

  @Override
  public boolean getObjectTruthValue() {
    return ObjectTruthValue.evaluate(meaning);
  }

  @Override
  public String toString() {
    return text;
  }
}
