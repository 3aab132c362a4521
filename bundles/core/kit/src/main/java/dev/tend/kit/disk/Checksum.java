package dev.tend.kit.disk;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A SHA-256 or SHA-512 digest. A kind can use it as the type of a field.
 *
 * @param hex lower-case hexadecimal digits, whose number tells the algorithm
 */
public record Checksum(String hex) {
  private static final Pattern FORM =
      Pattern.compile("(?:sha256:)?(\\p{XDigit}{64})|(?:sha512:)?(\\p{XDigit}{128})");

  /** Reads {@code sha256:HEX}, {@code sha512:HEX}, or the digits alone. */
  public static Checksum parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (!FORM.matcher(lower).matches()) {
      throw new IllegalArgumentException(
          "this is not a checksum; write sha256: and 64 hexadecimal digits, or sha512: and 128");
    }
    return new Checksum(lower.substring(lower.indexOf(':') + 1));
  }

  /** The SHA-256 of the content. */
  public static Checksum sha256(Bytes content) {
    return new Checksum(Sha256.hex(content.toArray()));
  }

  /** Reads the stream to its end, and closes it. The digest must be SHA-256 or SHA-512. */
  public static Checksum of(InputStream content, MessageDigest digest) throws IOException {
    try (InputStream in = new DigestInputStream(content, digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    }
    return new Checksum(Sha256.hex(digest));
  }

  /** A new digest of this checksum's algorithm. */
  public MessageDigest newDigest() {
    try {
      return hex.length() == 64 ? Sha256.newDigest() : MessageDigest.getInstance("SHA-512");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every Java runtime has SHA-512", e);
    }
  }

  /**
   * Fails unless the checksum that was found is this one.
   *
   * @param what names the content in the message
   */
  public void require(Checksum found, String what) throws Failure {
    if (!equals(found)) {
      throw new Failure(
          "%s has the checksum %s, and should have %s; find out why before you trust it"
              .formatted(what, found, this));
    }
  }

  /** The form that {@link #parse} reads, with the name of the algorithm. */
  @Override
  public String toString() {
    return "sha" + hex.length() * 4 + ":" + hex;
  }
}
