package dev.tend.resource.line;

import dev.tend.api.Sha256;
import java.util.List;
import java.util.UUID;

/**
 * Recognises a run of lines without keeping their text, which may hold a secret. Its text form is a
 * stored format.
 *
 * @param length of the lines, with one character between each two
 */
record LinesFingerprint(int length, String salt, String digest) {
  /** Matches nothing. */
  static final LinesFingerprint NONE = new LinesFingerprint(-1, "", "");

  static LinesFingerprint of(List<String> lines) {
    String salt = UUID.randomUUID().toString();
    return new LinesFingerprint(String.join("\n", lines).length(), salt, digestOf(salt, lines));
  }

  /** Text that is damaged gives {@link #NONE}. */
  static LinesFingerprint parse(String text) {
    String[] words = text.split(" ", -1);
    return words.length == 3 && words[0].matches("\\d{1,9}")
        ? new LinesFingerprint(Integer.parseInt(words[0]), words[1], words[2])
        : NONE;
  }

  /** How many lines the run has if it starts at this index, and otherwise 0. */
  int linesAt(List<String> lines, int start) {
    int end = start;
    int characters = -1;
    while (characters < length && end < lines.size()) {
      characters += lines.get(end++).length() + 1;
    }
    boolean found =
        end > start
            && characters == length
            && digest.equals(digestOf(salt, lines.subList(start, end)));
    return found ? end - start : 0;
  }

  private static String digestOf(String salt, List<String> lines) {
    return "sha256:" + Sha256.hex(salt + String.join("\n", lines));
  }

  @Override
  public String toString() {
    return length + " " + salt + " " + digest;
  }
}
