package dev.tend.control.output;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** Makes text for a terminal. */
public final class PlainText {
  private static final int WIDTH = 100;

  private PlainText() {}

  /** Spells out control characters, so that no name can forge a line or drive a terminal. */
  public static String escape(String text) {
    StringBuilder escaped = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      boolean control = Character.isISOControl(c) && c != '\t';
      if (control && escaped == null) {
        escaped = new StringBuilder().append(text, 0, i);
      }
      if (escaped != null) {
        escaped.append(!control ? c : c == '\n' ? "\\n" : "\\x%02x".formatted((int) c));
      }
    }
    return escaped == null ? text : escaped.toString();
  }

  /** Escapes each line, and puts a line break between them. */
  public static String join(List<String> lines) {
    return lines.stream().map(PlainText::escape).collect(joining("\n"));
  }

  /** Escapes each line of the text, and ends each with a line break. */
  public static String escapeLines(String text) {
    return text.lines().map(line -> escape(line) + "\n").collect(joining());
  }

  /** Puts the text after the head, in whole lines, of which all but the first are indented. */
  public static String wrap(String head, int indent, String text) {
    StringBuilder lines = new StringBuilder();
    String line = head;
    for (String word : text.strip().split("\\s+", -1)) {
      if (line.length() + word.length() > WIDTH) {
        lines.append(line.stripTrailing()).append('\n');
        line = " ".repeat(indent);
      }
      line += word + " ";
    }
    return lines + line.stripTrailing() + "\n";
  }

  /** How a constant is spelled in text and in JSON, such as {@code missing-kind}. */
  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static String time(Instant instant) {
    return instant.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
