package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.util.HasObjectTruthValue;
import dev.tend.api.graph.Spelling;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a template's values: text, numbers, flags, {@link Typed}, none, lists and maps. */
final class Data {
  static final int LONGEST_TEXT = 64 << 20;
  static final int LONGEST_LIST = 1_000_000;
  static final String TOO_LONG = "the template makes more than 64 MiB of text";

  /**
   * Stands for null, which the library would take for a variable that is not set.
   *
   * @param equalsEmptyText true for {@code --var NAME=}, which may mean either
   * @param undecided true for a blank variable under {@code when}, where it must not pass for false
   */
  record None(boolean equalsEmptyText, boolean undecided) implements HasObjectTruthValue {
    static final None NONE = new None(false, false);

    @Override
    public boolean getObjectTruthValue() {
      if (undecided) {
        throw new Mistake(
            "a variable in this condition has no value; give it one, or if it may be blank, add"
                + " | default(false, true)");
      }
      return false;
    }
  }

  /** What {@code a if b} gives when b is false. It is undefined, yet prints as empty text. */
  enum Omitted implements HasObjectTruthValue {
    OMITTED;

    @Override
    public boolean getObjectTruthValue() {
      return false;
    }
  }

  /** A list that prints in round brackets. */
  static final class Tuple extends ArrayList<Object> {
    private static final long serialVersionUID = 1L;

    Tuple(List<?> items) {
      super(items);
    }
  }

  private Data() {}

  static String text(Object value) {
    if (value instanceof List || value instanceof Map) {
      throw wrongSort("text", value);
    }
    return print(value);
  }

  /** Text that spells a number counts as one. The result is a Long or a Double. */
  static Number number(Object value) {
    Object meaning = value instanceof String text ? Numbers.parse(text) : Typed.meaningOf(value);
    if (value instanceof Typed typed && typed.mayBeOctal()) {
      throw new Mistake(
          "a number with a leading 0 may be octal or decimal; add | int(base=8) or | int(base=10)");
    } else if (meaning instanceof BigInteger) {
      throw new Mistake("this number is too large to calculate with");
    } else if (meaning instanceof Long || meaning instanceof Integer) {
      return ((Number) meaning).longValue();
    } else if (meaning instanceof Number fraction) {
      return fraction.doubleValue();
    }
    throw wrongSort("a number", value);
  }

  static long whole(Object value) {
    if (number(value) instanceof Long whole) {
      return whole;
    }
    throw new Mistake("a whole number is needed here; use \"| int\"");
  }

  /** The items of a list, or the keys of a map. */
  static List<Object> items(Object value) {
    if (value instanceof Map<?, ?> map) {
      List<Object> keys = new ArrayList<>(map.keySet());
      keys.replaceAll(Data::keyAsValue);
      return keys;
    } else if (value instanceof List<?> list) {
      List<Object> items = new ArrayList<>(list);
      Collections.replaceAll(items, null, None.NONE);
      return items;
    }
    throw wrongSort("a list", value);
  }

  /** Maps hold their keys as text. One that is a plain whole number counts as that number. */
  private static Object keyAsValue(Object key) {
    return Numbers.parse(key.toString()) instanceof Long whole && whole.toString().equals(key)
        ? whole
        : key;
  }

  /** The value for one of the keys that {@link #items} gives. */
  static Object valueOf(Map<?, ?> map, Object key) {
    return orNone(map.get(key.toString()));
  }

  static Map<?, ?> map(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map;
    }
    throw wrongSort("a map", value);
  }

  /**
   * One key of a map, or one position in a list or text.
   *
   * @param showKey false if the key may have been made from a secret
   */
  static Object part(Object whole, String key, String owner, boolean showKey) {
    String hint = ": it is " + sort(whole);
    if (whole instanceof Map<?, ?> map) {
      if (map.containsKey(key)) {
        return orNone(map.get(key));
      }
      // The keys of a map that the template made could be secrets.
      hint = map instanceof Views.MapView view ? Spelling.hint(key, view.keySet()) : "";
    } else if (Numbers.parse(key) instanceof Long index) {
      if (whole instanceof List<?> list && -list.size() <= index && index < list.size()) {
        return orNone(list.get(Math.floorMod(index, list.size())));
      } else if (whole instanceof String text) {
        int length = PythonText.length(text);
        if (-length <= index && index < length) {
          int at = Math.floorMod(index, length);
          return PythonText.slice(text, at, at + 1);
        }
      }
    }
    throw new Mistake.Undefined(
        owner + (showKey ? " has no \"" + key + "\"" + hint : " has no such part"));
  }

  static Object orNone(@Nullable Object value) {
    return value == null ? None.NONE : value;
  }

  static String print(Object value) {
    return switch (value) {
      case String text -> text;
      case None _ ->
          throw new Mistake(
              "text is needed here, but there is no value; give one, or add | default('', true)");
      case Omitted _ -> "";
      case MacroStatement.Macro _ -> throw new Mistake("to call a macro, add (...) to its name");
      case Double fraction -> Numbers.print(fraction);
      case Number _, Boolean _, Typed _ -> value.toString();
      case List<?> _, Map<?, ?> _ -> Notation.python(value);
      default -> throw new Mistake("a name=value argument is out of place; put its value in (...)");
    };
  }

  static void append(StringBuilder text, String more) {
    checkLength((long) text.length() + more.length());
    text.append(more);
  }

  static void checkLength(long length) {
    if (length > LONGEST_TEXT) {
      throw new Mistake(TOO_LONG);
    }
  }

  static void checkSize(long size) {
    if (size > LONGEST_LIST) {
      throw new Mistake("the template makes a list of more than 1,000,000 items");
    }
  }

  static String sort(Object value) {
    return switch (Typed.meaningOf(value)) {
      case Number _ -> "a number";
      case Boolean _ -> "a flag";
      case List<?> _ -> "a list";
      case Map<?, ?> _ -> "a map";
      case None _ -> "none";
      default -> "text";
    };
  }

  private static Mistake wrongSort(String needed, Object value) {
    return new Mistake(needed + " is needed here, but the value is " + sort(value));
  }
}
