package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;

/** The YAML parser's time grows with the square of a line's length, so that length is limited. */
final class LongLines {
  private static final int LONGEST = 2 << 20;

  private LongLines() {}

  static void refuse(String file, String text) throws InvalidGraphException {
    int start = 0;
    while (text.length() - start > LONGEST) {
      int lastBreak = text.lastIndexOf('\n', start + LONGEST);
      if (lastBreak < start) {
        throw new InvalidGraphException(
            Place.of(file),
            "a line is longer than 2 MiB; break it up, or keep such content in a file of its own");
      }
      start = lastBreak + 1;
    }
  }
}
