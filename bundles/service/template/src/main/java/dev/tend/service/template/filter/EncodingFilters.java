package dev.tend.service.template.filter;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.TemplateException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;

/** The filters for base64, digests and name-based UUIDs. */
final class EncodingFilters {
  static final String NAMES = "b64encode b64decode hash md5 sha1 checksum to_uuid";

  private static final String ANSIBLE_NAMESPACE = "361e6d51-faec-444a-9079-341386da8e2e";

  private EncodingFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "b64encode" -> encode(call);
      case "b64decode" -> decode(call);
      case "hash" -> hash(call, call.optionalText("hashtype", "sha1"));
      case "md5" -> hash(call, "md5");
      case "sha1", "checksum" -> hash(call, "sha1");
      case "to_uuid" -> uuid(call);
      default -> throw new AssertionError(call.name());
    };
  }

  /** Takes Python's names, such as {@code utf-16-le} and {@code latin-1}. */
  private static Charset charset(Invocation call) {
    String name = call.optionalText("encoding", "utf-8").toLowerCase(Locale.ROOT).replace('_', '-');
    try {
      return Charset.forName(name.replaceFirst("-([lb]e)$", "$1").replace("latin-", "latin"));
    } catch (IllegalArgumentException unknown) {
      throw new TemplateException(
          call.name() + " knows encodings such as utf-8, utf-16-le, latin-1 and ascii");
    }
  }

  private static String encode(Invocation call) {
    Charset charset = charset(call);
    // Python's UTF-16 is little-endian after its byte order mark, and Java's is big-endian.
    boolean marked = charset.name().equals("UTF-16");
    CharBuffer text = CharBuffer.wrap((marked ? "\ufeff" : "") + call.printed());
    try {
      ByteBuffer bytes = (marked ? UTF_16LE : charset).newEncoder().encode(text);
      return UTF_8.decode(Base64.getEncoder().encode(bytes)).toString();
    } catch (CharacterCodingException unfit) {
      throw new TemplateException("the text has a character that this encoding lacks");
    }
  }

  private static String decode(Invocation call) {
    Charset charset = charset(call);
    String encoded = call.text().replaceAll("\\s", "");
    try {
      ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(encoded));
      return (charset.name().equals("UTF-16") ? Charset.forName("UnicodeLittle") : charset)
          .newDecoder()
          .decode(bytes)
          .toString();
    } catch (IllegalArgumentException malformed) {
      throw new TemplateException("b64decode needs text in base64");
    } catch (CharacterCodingException binary) {
      throw new TemplateException("b64decode gives no text here; for bytes, use !!binary");
    }
  }

  private static String hash(Invocation call, String type) {
    return HexFormat.of().formatHex(digest(type).digest(call.printed().getBytes(UTF_8)));
  }

  static MessageDigest digest(String type) {
    String algorithm =
        type.toLowerCase(Locale.ROOT)
            .replaceFirst("^sha3_", "SHA3-")
            .replaceFirst("^sha(?=1|\\d{3})", "SHA-")
            .replace('_', '/');
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException unknown) {
      throw new TemplateException(
          "hash knows md5, sha1, sha224, sha256, sha384, sha512, and sha3_224 to sha3_512");
    }
  }

  /** A UUID of version 5, as RFC 9562 defines it. */
  private static String uuid(Invocation call) {
    String namespace = call.optionalText("namespace", ANSIBLE_NAMESPACE).replace("-", "");
    if (!namespace.matches("\\p{XDigit}{32}")) {
      throw new TemplateException("to_uuid's namespace is a UUID");
    }
    MessageDigest sha1 = digest("sha1");
    sha1.update(HexFormat.of().parseHex(namespace));
    ByteBuffer bytes = ByteBuffer.wrap(sha1.digest(call.text().getBytes(UTF_8)));
    long withVersion = (bytes.getLong() & ~0xf000L) | 0x5000L;
    long withVariant = (bytes.getLong() & (-1L >>> 2)) | Long.MIN_VALUE;
    return new UUID(withVersion, withVariant).toString();
  }
}
