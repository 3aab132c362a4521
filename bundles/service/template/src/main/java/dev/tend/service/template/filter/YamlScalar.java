package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.TypedScalar;
import dev.tend.service.template.runtime.Yaml11Scalars;
import java.util.regex.Pattern;

/**
 * A scalar for {@link YamlWriter}: which styles can hold it, and how it is folded in each.
 *
 * @param isText false for a number, a flag or null
 */
record YamlScalar(String text, boolean isText) {
  enum Style {
    PLAIN,
    SINGLE_QUOTED,
    DOUBLE_QUOTED,
    LITERAL,
    FOLDED;

    boolean isBlock() {
      return this == LITERAL || this == FOLDED;
    }
  }

  private static final String BREAKS = "\n\r\u0085\u2028\u2029";
  private static final String BREAK = "[" + BREAKS + "]";
  private static final Pattern MULTILINE = Pattern.compile(BREAK);
  private static final Pattern SPACE_THEN_BREAK = Pattern.compile(" " + BREAK);
  private static final Pattern BREAK_THEN_SPACE = Pattern.compile(BREAK + " ");
  private static final Pattern NOT_PLAIN =
      Pattern.compile(
          "^(---|\\.\\.\\.|[ #,\\[\\]{}&*!|>'\"%@`]|[-?]( |\\z))|:( |\\z)| #| \\z|" + BREAK);
  private static final Pattern NOT_PLAIN_IN_FLOW = Pattern.compile("[,?:\\[\\]{}]");

  /** What YAML 1.1 reads as something other than text, besides flags and numbers. */
  private static final Pattern OTHER_TYPE =
      Pattern.compile(
          "|~|null|Null|NULL|<<|=|\\d{4}-\\d\\d-\\d\\d"
              + "|\\d{4}-\\d\\d?-\\d\\d?([Tt]| +)\\d\\d?:\\d\\d:\\d\\d(\\.\\d*)?"
              + "( *(Z|[-+]\\d\\d?(:\\d\\d)?))?|[-+]?0[xb]_+|[-+]?[1-9][0-9_]*");

  static YamlScalar of(Object value) {
    Object meaning = TypedScalar.meaningOf(value);
    if (value instanceof NoneValue none) {
      return none.equalsEmptyText() ? new YamlScalar("", true) : new YamlScalar("null", false);
    } else if (meaning instanceof Boolean flag) {
      return new YamlScalar(flag.toString(), false);
    }
    return meaning instanceof Number
        ? new YamlScalar(Yaml11Scalars.spell(value), false)
        : new YamlScalar(Conversions.print(value), true);
  }

  boolean isMultiline() {
    return MULTILINE.matcher(text).find();
  }

  boolean endsInBlankLine() {
    return isBreak(text.length() - 1) && (text.length() == 1 || isBreak(text.length() - 2));
  }

  /** Writes it in the wanted style, or else in the nearest that can hold it, which it returns. */
  Style write(YamlOutput out, Style wanted, boolean inFlow, boolean isKey) {
    Style style = fittingStyle(wanted, inFlow, isKey);
    if (!isText && style != Style.PLAIN) {
      out.writeApart("!");
    }
    out.indented(
        false,
        () -> {
          switch (style) {
            case PLAIN -> writeFolding(out, "", !isKey);
            case SINGLE_QUOTED -> writeFolding(out, "'", !isKey);
            case DOUBLE_QUOTED -> writeEscaping(out, !isKey);
            case LITERAL, FOLDED -> writeBlock(out, style == Style.FOLDED);
          }
        });
    return style;
  }

  private Style fittingStyle(Style wanted, boolean inFlow, boolean isKey) {
    if (wanted == Style.DOUBLE_QUOTED
        || !text.chars().allMatch(YamlScalar::isPrintable)
        || SPACE_THEN_BREAK.matcher(text).find()) {
      return Style.DOUBLE_QUOTED;
    } else if (wanted.isBlock()) {
      return inFlow || isKey || text.isEmpty() || text.endsWith(" ") ? Style.DOUBLE_QUOTED : wanted;
    } else if (wanted == Style.PLAIN
        && !NOT_PLAIN.matcher(text).find()
        && !(inFlow && NOT_PLAIN_IN_FLOW.matcher(text).find())
        && !(isText && looksLikeOtherType())) {
      return Style.PLAIN;
    }
    return BREAK_THEN_SPACE.matcher(text).find() ? Style.DOUBLE_QUOTED : Style.SINGLE_QUOTED;
  }

  private boolean looksLikeOtherType() {
    return OTHER_TYPE.matcher(text).matches() || !(Yaml11Scalars.valueOf(text) instanceof String);
  }

  /** LibYAML escapes all that lies beyond the Basic Multilingual Plane, such as emoji. */
  private static boolean isPrintable(int c) {
    return c == '\n'
        || (c >= ' ' && c <= '~')
        || (c >= 0xa0 && c < 0xd800)
        || (c >= 0xe000 && c <= 0xfffd && c != 0xfeff);
  }

  private boolean isBreak(int index) {
    return index >= 0 && index < text.length() && BREAKS.indexOf(text.charAt(index)) >= 0;
  }

  private boolean isSpace(int index) {
    return index >= 0 && index < text.length() && text.charAt(index) == ' ';
  }

  /** Whether this is the first of some spaces inside the text, on a line that is full. */
  private boolean canFoldAt(int index, YamlOutput out) {
    return isSpace(index)
        && !isSpace(index - 1)
        && index > 0
        && index < text.length() - 1
        && out.isPastWidth();
  }

  private void writeFolding(YamlOutput out, String quote, boolean mayFold) {
    out.writeApart(quote);
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      if (isBreak(i)) {
        // A single line break would be read as a space.
        if (next == '\n' && !isBreak(i - 1)) {
          out.writeBreak('\n');
        }
        out.writeBreak(next);
        if (!isBreak(i + 1)) {
          out.startLine();
        }
      } else if (mayFold && canFoldAt(i, out) && !isSpace(i + 1)) {
        out.startLine();
      } else {
        out.write(next == '\'' ? quote + next : String.valueOf(next));
      }
    }
    out.write(quote);
  }

  private void writeEscaping(YamlOutput out, boolean mayFold) {
    out.writeApart("\"");
    for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
      int next = text.codePointAt(i);
      int named = "\0\007\b\t\n\013\f\r\033\"\\\u0085\u2028\u2029".indexOf(next);
      if (named >= 0) {
        out.write("\\" + "0abtnvfre\"\\NLP".charAt(named));
      } else if (!isPrintable(next)) {
        out.write(
            (next < 0x100 ? "\\x%02X" : next < 0x10000 ? "\\u%04X" : "\\U%08X").formatted(next));
      } else if (mayFold && canFoldAt(i, out)) {
        out.startLine();
        out.write(isSpace(i + 1) ? "\\" : "");
      } else {
        out.write(Character.toString(next));
      }
    }
    out.write("\"");
  }

  private void writeBlock(YamlOutput out, boolean folded) {
    out.writeApart(
        (folded ? ">" : "|")
            + (isSpace(0) || isBreak(0) ? String.valueOf(out.step()) : "")
            + (endsInBlankLine() ? "+" : isBreak(text.length() - 1) ? "" : "-"));
    out.writeBreak('\n');
    boolean lineIsIndented = true;
    for (int i = 0; i < text.length(); i++) {
      boolean startsLine = i == 0 || isBreak(i - 1);
      if (isBreak(i)) {
        if (folded && !startsLine && !lineIsIndented && text.charAt(i) == '\n' && wordFollows(i)) {
          out.writeBreak('\n');
        }
        out.writeBreak(text.charAt(i));
      } else if (startsLine) {
        lineIsIndented = isSpace(i);
        out.startLine();
        out.write(text.substring(i, i + 1));
      } else if (folded && isSpace(i) && !isSpace(i + 1) && out.isPastWidth()) {
        out.startLine();
      } else {
        out.write(text.substring(i, i + 1));
      }
    }
  }

  private boolean wordFollows(int lineBreak) {
    int next = lineBreak;
    while (isBreak(next)) {
      next++;
    }
    return next < text.length() && !isSpace(next);
  }
}
