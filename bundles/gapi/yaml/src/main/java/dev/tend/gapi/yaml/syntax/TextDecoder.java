package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Reads a file's bytes as UTF-8, or as UTF-16 if a byte order mark says so. */
public final class TextDecoder {
  /** What Java's lenient decoders put in place of bytes that are no text. */
  public static final char REPLACEMENT = 0xFFFD;

  private TextDecoder() {}

  public static String decode(String file, byte[] bytes) throws InvalidGraphException {
    UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(bytes));
    String text;
    try {
      text = reader.readAllAsString();
    } catch (IOException malformed) {
      Charset charset = Charset.forName(reader.getEncoding());
      String lossy = new String(bytes, charset);
      throw new InvalidGraphException(
          placeOf(file, lossy, lossy.indexOf(REPLACEMENT)),
          "this is not valid " + charset + " text; save the file as UTF-8");
    }
    // Such a template would otherwise be rendered with its NUL bytes, and none of its tags.
    if (text.startsWith("\0") || text.startsWith("\0", 1)) {
      throw new InvalidGraphException(
          new Place(file, 1, 1),
          "this has NUL bytes, as UTF-32 does, and UTF-16 without a byte order mark; save the file"
              + " as UTF-8");
    }
    return text;
  }

  /** The line and column of an index into a file's text. */
  static Place placeOf(String file, String text, int index) {
    String before = text.substring(0, Math.max(0, index));
    int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
    return new Place(file, line, before.length() - before.lastIndexOf('\n'));
  }
}
