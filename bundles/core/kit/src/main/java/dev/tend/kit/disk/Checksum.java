package dev.tend.kit.disk;

import dev.tend.api.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.regex.Pattern;

/** A SHA-256 or SHA-512 digest, in lower-case hexadecimal. Its length tells which. */
public record Checksum(String hex) {
  private static final Pattern FORM =
      Pattern.compile("(?:sha256:)?(\\p{XDigit}{64})|(?:sha512:)?(\\p{XDigit}{128})");
  private static final String SHA_256 = "SHA-256";

  /** Reads {@code sha256:HEX}, {@code sha512:HEX}, or the digits alone. */
  public static Checksum parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    if (!FORM.matcher(lower).matches()) {
      throw new IllegalArgumentException(
          "this is not a checksum; write sha256: and 64 hexadecimal digits, or sha512: and 128");
    }
    return new Checksum(lower.substring(lower.indexOf(':') + 1));
  }

  public static Checksum sha256(Bytes content) {
    MessageDigest digest = newSha256();
    digest.update(content.toArray());
    return of(digest);
  }

  /** Reads the stream to its end, and closes it. */
  public static Checksum of(InputStream content, MessageDigest digest) throws IOException {
    try (content;
        OutputStream sink = new DigestOutputStream(OutputStream.nullOutputStream(), digest)) {
      content.transferTo(sink);
    }
    return of(digest);
  }

  public static Checksum of(MessageDigest digest) {
    return new Checksum(HexFormat.of().formatHex(digest.digest()));
  }

  public static MessageDigest newSha256() {
    return newDigest(SHA_256);
  }

  /** A digest of the same sort. */
  public MessageDigest newDigest() {
    return newDigest(hex.length() == 64 ? SHA_256 : "SHA-512");
  }

  private static MessageDigest newDigest(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }

  @Override
  public String toString() {
    return "sha" + hex.length() * 4 + ":" + hex;
  }
}
