package dev.tend.resource.sshkey;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tend.api.Sha256;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A line of authorized_keys, as sshd(8) describes it. The key is in Base64. */
record AuthorizedKeyLine(List<String> options, String type, String key, String comment) {
  private static final Pattern REST =
      Pattern.compile("(\\S+)[ \\t]+([A-Za-z0-9+/]+=*)(?:[ \\t]+(.*))?", Pattern.DOTALL);

  /** Empty for a comment, and for whatever else holds no key. */
  static Optional<AuthorizedKeyLine> parse(String line) {
    String text = line.strip();
    if (text.startsWith("#")) {
      return Optional.empty();
    }
    return withOptions(List.of(), text)
        .or(() -> {
          List<String> options = new ArrayList<>();
          int end = readOptions(text, options);
          return end < 0 ? Optional.empty() : withOptions(options, text.substring(end).strip());
        });
  }

  private static Optional<AuthorizedKeyLine> withOptions(List<String> options, String rest) {
    Matcher parts = REST.matcher(rest);
    if (!parts.matches()
        || !typeOf(parts.group(2)).equals(Optional.of(canonicalType(parts.group(1))))) {
      return Optional.empty();
    }
    String comment = Objects.requireNonNullElse(parts.group(3), "");
    return Optional.of(
        new AuthorizedKeyLine(List.copyOf(options), parts.group(1), parts.group(2), comment));
  }

  /** sshd also takes an RSA key under the names of its signatures. */
  private static String canonicalType(String type) {
    return type.equals("rsa-sha2-256") || type.equals("rsa-sha2-512") ? "ssh-rsa" : type;
  }

  /**
   * Adds the options that the text starts with, and gives their end: -1 if a quote is left open.
   */
  static int readOptions(String text, List<String> options) {
    boolean quoted = false;
    int start = 0;
    int at = 0;
    while (at < text.length() && (quoted || (text.charAt(at) != ' ' && text.charAt(at) != '\t'))) {
      if (text.startsWith("\\\"", at)) {
        at++;
      } else if (text.charAt(at) == '"') {
        quoted = !quoted;
      } else if (text.charAt(at) == ',' && !quoted) {
        options.add(text.substring(start, at));
        start = at + 1;
      }
      at++;
    }
    options.add(text.substring(start, at));
    return quoted ? -1 : at;
  }

  /** A key starts with its own type, as a counted string. Empty if this is no key. */
  static Optional<String> typeOf(String key) {
    try {
      ByteBuffer blob = ByteBuffer.wrap(Base64.getDecoder().decode(key));
      int length = blob.remaining() < Integer.BYTES ? 0 : blob.getInt();
      return length > 0 && length < blob.remaining()
          ? Optional.of(new String(blob.array(), Integer.BYTES, length, US_ASCII))
          : Optional.empty();
    } catch (IllegalArgumentException notBase64) {
      return Optional.empty();
    }
  }

  /** As {@code ssh-keygen -l} prints it. */
  String fingerprint() {
    byte[] hash = Sha256.newDigest().digest(Base64.getDecoder().decode(key));
    return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(hash);
  }

  String text() {
    return String.join(" ", String.join(",", options), type, key, comment).strip();
  }
}
