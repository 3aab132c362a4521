package dev.tend.service.template.runtime;

import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The methods of Python's text. */
final class TextMethods {
  private TextMethods() {}

  static void addTo(BuiltinTable methods) {
    methods.add("lower", call -> text(call).toLowerCase(Locale.ROOT));
    methods.add("upper", call -> text(call).toUpperCase(Locale.ROOT));
    methods.add("capitalize", call -> PythonText.capitalize(text(call)));
    methods.add("replace", call -> TextOperations.replace(text(call), call));
    methods.add("split", call -> TextOperations.split(text(call), call));
    methods.add("casefold", call -> text(call).toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT));
    methods.add("title", call -> PythonText.title(text(call), "\\p{LC}+", PythonText::capitalize));
    methods.add("swapcase", TextMethods::swapCase);
    methods.add("strip lstrip rstrip", TextMethods::strip);
    methods.add("ljust rjust center", TextMethods::pad);
    methods.add("zfill", TextMethods::padWithZeros);
    methods.add("expandtabs", TextMethods::expandTabs);
    methods.add("startswith", call -> hasAffix(call, String::startsWith));
    methods.add("endswith", call -> hasAffix(call, String::endsWith));
    methods.add("removeprefix removesuffix", TextMethods::removeAffix);
    methods.add("find rfind", call -> find(call, call.name().equals("rfind")));
    methods.add("rindex", call -> found(find(call, true)));
    methods.add("partition rpartition", TextMethods::partition);
    methods.add("rsplit", TextMethods::splitFromEnd);
    methods.add("splitlines", TextMethods::splitLines);
    methods.add("format", FormatMethod::apply);
    methods.add("isdigit isdecimal isnumeric", call -> consistsOf(call, Character::isDigit));
    methods.add("isalpha", call -> consistsOf(call, Character::isLetter));
    methods.add("isalnum", call -> consistsOf(call, Character::isLetterOrDigit));
    methods.add("isspace", call -> consistsOf(call, PythonText::isSpace));
    methods.add("isascii", call -> text(call).chars().allMatch(c -> c < 0x80));
    methods.add("islower", call -> hasOnlyCase(call, Character::isLowerCase));
    methods.add("isupper", call -> hasOnlyCase(call, Character::isUpperCase));
    methods.add(
        "join", call -> TextOperations.join(text(call), call.itemsOf(call.required("list"))));
  }

  private static String text(Invocation call) {
    return Conversions.toStrictText(call.subject());
  }

  private static Object swapCase(Invocation call) {
    StringBuilder text = new StringBuilder();
    for (int c : text(call).codePoints().toArray()) {
      String letter = Character.toString(c);
      text.append(
          Character.isUpperCase(c)
              ? letter.toLowerCase(Locale.ROOT)
              : letter.toUpperCase(Locale.ROOT));
    }
    return text.toString();
  }

  private static Object strip(Invocation call) {
    Object given = call.optional("chars", NoneValue.NONE);
    IntPredicate unwanted =
        given instanceof NoneValue
            ? PythonText::isSpace
            : c -> Conversions.toText(given).indexOf(c) >= 0;
    String text = text(call);
    text = call.name().equals("rstrip") ? text : PythonText.stripStart(text, unwanted);
    return call.name().equals("lstrip") ? text : PythonText.stripEnd(text, unwanted);
  }

  private static int width(Invocation call, String parameter, long fallback) {
    long width = Math.max(0, call.optionalLong(parameter, fallback));
    SizeLimits.checkTextLength(width);
    return (int) width;
  }

  private static Object pad(Invocation call) {
    int width = width(call, "width", 0);
    String fill = call.optionalText("fillchar", " ");
    if (PythonText.length(fill) != 1) {
      throw new TemplateException(call.name() + " fills with one character");
    }
    int room = Math.max(0, width - PythonText.length(text(call)));
    int left =
        switch (call.name()) {
          case "ljust" -> 0;
          case "rjust" -> room;
          default -> room / 2 + (room & width & 1);
        };
    return fill.repeat(left) + text(call) + fill.repeat(room - left);
  }

  private static Object padWithZeros(Invocation call) {
    String text = text(call);
    int sign = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
    String zeros = PythonText.padding(text, width(call, "width", 0)).replace(' ', '0');
    return text.substring(0, sign) + zeros + text.substring(sign);
  }

  private static Object expandTabs(Invocation call) {
    int size = width(call, "tabsize", 8);
    StringBuilder text = new StringBuilder();
    int column = 0;
    for (int c : text(call).codePoints().toArray()) {
      String part =
          c == '\t' ? " ".repeat(size == 0 ? 0 : size - column % size) : Character.toString(c);
      SizeLimits.append(text, part);
      column = c == '\n' || c == '\r' ? 0 : column + PythonText.length(part);
    }
    return text.toString();
  }

  /** The part of the subject that a method's optional start and end pick, and where it starts. */
  private record Window(String text, long start) {
    static Window of(Invocation call) {
      Object start = call.optional("start", NoneValue.NONE);
      Object end = call.optional("end", NoneValue.NONE);
      String text = TextMethods.text(call);
      if (start instanceof NoneValue && end instanceof NoneValue) {
        return new Window(text, 0);
      }
      long from = start instanceof NoneValue ? 0 : Conversions.toLong(start);
      return new Window(
          (String) Subscripts.slice(text, start, end, NoneValue.NONE, call.state()),
          from < 0 ? Math.max(0, from + PythonText.length(text)) : from);
    }
  }

  private static boolean hasAffix(Invocation call, BiPredicate<String, String> test) {
    Object parts = call.required("text");
    String text = Window.of(call).text();
    return (parts instanceof List ? Conversions.toList(parts) : List.of(parts))
        .stream().anyMatch(part -> test.test(text, Conversions.toText(part)));
  }

  private static Object removeAffix(Invocation call) {
    String text = text(call);
    String affix = call.requiredText("text");
    if (call.name().equals("removeprefix")) {
      return text.startsWith(affix) ? text.substring(affix.length()) : text;
    }
    return text.endsWith(affix) ? text.substring(0, text.length() - affix.length()) : text;
  }

  static long find(Invocation call, boolean fromEnd) {
    String part = call.requiredText("sub");
    Window window = Window.of(call);
    int at = fromEnd ? window.text().lastIndexOf(part) : window.text().indexOf(part);
    return at < 0 ? -1 : window.start() + window.text().codePointCount(0, at);
  }

  static long found(long position) {
    if (position < 0) {
      throw new TemplateException("what is looked for is not there; test with \"in\" first");
    }
    return position;
  }

  static long count(Invocation call) {
    String part = call.requiredText("sub");
    String text = Window.of(call).text();
    return part.isEmpty()
        ? PythonText.length(text) + 1L
        : (text.length() - text.replace(part, "").length()) / part.length();
  }

  private static Object partition(Invocation call) {
    String text = text(call);
    String separator = separator(call.required("sep"));
    boolean fromEnd = call.name().equals("rpartition");
    int at = fromEnd ? text.lastIndexOf(separator) : text.indexOf(separator);
    if (at < 0) {
      return new Tuple(fromEnd ? List.of("", "", text) : List.of(text, "", ""));
    }
    return new Tuple(
        List.of(text.substring(0, at), separator, text.substring(at + separator.length())));
  }

  private static String separator(Object given) {
    String separator = Conversions.toText(given);
    if (separator.isEmpty()) {
      throw new TemplateException("the separator is empty");
    }
    return separator;
  }

  private static Object splitFromEnd(Invocation call) {
    Object separator = call.unlessNone("sep");
    List<Object> parts =
        TextOperations.split(
            reversed(text(call)),
            separator == null ? null : reversed(separator(separator)),
            call.optionalLong("maxsplit", -1));
    parts.replaceAll(part -> reversed(part.toString()));
    return new ArrayList<>(parts.reversed());
  }

  private static String reversed(String text) {
    return new StringBuilder(text).reverse().toString();
  }

  private static Object splitLines(Invocation call) {
    if (!call.flag("keepends")) {
      return PythonText.lines(text(call));
    }
    return Pattern.compile("[^\\v\\x1c-\\x1e]*+(\\R|[\\x1c-\\x1e])|(?s:.+)")
        .matcher(text(call))
        .results()
        .map(MatchResult::group)
        .toList();
  }

  private static boolean consistsOf(Invocation call, IntPredicate sort) {
    return !text(call).isEmpty() && text(call).codePoints().allMatch(sort);
  }

  private static boolean hasOnlyCase(Invocation call, IntPredicate isCase) {
    IntPredicate hasCase = c -> Character.isLowerCase(c) || Character.isUpperCase(c);
    return text(call).codePoints().anyMatch(isCase)
        && text(call).codePoints().filter(hasCase).allMatch(isCase);
  }
}
