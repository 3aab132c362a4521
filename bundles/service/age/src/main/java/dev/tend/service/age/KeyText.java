package dev.tend.service.age;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;

/** Reads the text of age's files, however an editor or git has saved them. */
final class KeyText {
  /** A line that is neither blank nor a comment. It may hold a private key, so never quote it. */
  record Line(int number, String text) {}

  private KeyText() {}

  static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    String text = new String(bytes, mark == 0xFEFF || mark == 0xFFFE ? UTF_16 : UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }

  /** The lines of an identity file or of a list of recipients. */
  static List<Line> keyLines(byte[] bytes) {
    List<Line> lines = new ArrayList<>();
    int number = 0;
    for (String line : decode(bytes).lines().map(String::strip).toList()) {
      number++;
      if (!line.isEmpty() && !line.startsWith("#")) {
        lines.add(new Line(number, line));
      }
    }
    return lines;
  }
}
