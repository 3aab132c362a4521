package dev.tend.gapi.yaml.input;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_32BE;
import static java.nio.charset.StandardCharsets.UTF_32LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;

/** Decodes a text file in any Unicode encoding, told by its first bytes as YAML prescribes. */
public final class Encodings {
  private static final char BYTE_ORDER_MARK = 0xFEFF;
  private static final char REPLACEMENT = 0xFFFD;

  private Encodings() {}

  public static String decode(String file, byte[] bytes) throws InvalidGraphException {
    Charset charset = detect(bytes);
    String text = new String(bytes, charset);
    if (text.indexOf(REPLACEMENT) >= 0) {
      refuseMalformed(file, bytes, charset);
    }
    return !text.isEmpty() && text.charAt(0) == BYTE_ORDER_MARK ? text.substring(1) : text;
  }

  /** Whether the JVM could not decode some bytes of this argument or environment variable. */
  public static boolean isGarbled(String text) {
    return text.indexOf(REPLACEMENT) >= 0;
  }

  /** Without a mark, the zero bytes of the first character tell: it is all but always ASCII. */
  private static Charset detect(byte[] bytes) {
    if (bytes.length >= 4 && bytes[0] == 0 && bytes[1] == 0) {
      return UTF_32BE;
    } else if (bytes.length >= 4 && bytes[2] == 0 && bytes[3] == 0) {
      return UTF_32LE;
    } else if (bytes.length < 2) {
      return UTF_8;
    } else if (bytes[0] == 0 || (bytes[0] == (byte) 0xFE && bytes[1] == (byte) 0xFF)) {
      return UTF_16BE;
    } else if (bytes[1] == 0 || (bytes[0] == (byte) 0xFF && bytes[1] == (byte) 0xFE)) {
      return UTF_16LE;
    }
    return UTF_8;
  }

  private static void refuseMalformed(String file, byte[] bytes, Charset charset)
      throws InvalidGraphException {
    CharBuffer valid = CharBuffer.allocate(bytes.length);
    if (charset.newDecoder().decode(ByteBuffer.wrap(bytes), valid, true).isError()) {
      String before = valid.flip().toString();
      int line = 1 + (int) before.chars().filter(c -> c == '\n').count();
      throw new InvalidGraphException(
          new Place(file, line, before.length() - before.lastIndexOf('\n')),
          "this is not valid " + charset + " text; save the file as UTF-8");
    }
  }
}
