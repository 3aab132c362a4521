package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;

/** The YAML parser's time grows with the square of a line's length, so that length is limited. */
final class LineLengthLimit {
  private static final int MAX_LENGTH = 2 << 20;

  private LineLengthLimit() {}

  static void check(String file, String text) throws InvalidGraphException {
    int start = 0;
    while (text.length() - start > MAX_LENGTH) {
      int lastBreak = text.lastIndexOf('\n', start + MAX_LENGTH);
      if (lastBreak < start) {
        throw new InvalidGraphException(
            Place.of(file),
            "a line is longer than 2 MiB; break it up, or keep such content in a file of its own");
      }
      start = lastBreak + 1;
    }
  }
}
