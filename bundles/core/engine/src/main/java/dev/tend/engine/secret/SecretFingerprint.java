package dev.tend.engine.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Sha256;
import java.security.MessageDigest;

/**
 * Recognises a secret in a text without keeping the secret. Its text form is a stored format.
 *
 * @param length in bytes
 * @param hint 16 bits of a rolling hash, which rule out most places in a text cheaply
 * @param digest the SHA-256 of the salt and the secret
 */
record SecretFingerprint(int length, int hint, String salt, String digest) {
  private static final int BASE = 0x01000193;

  static SecretFingerprint of(byte[] secret, String salt) {
    int hash = 0;
    for (byte one : secret) {
      hash = hash * BASE + one;
    }
    return new SecretFingerprint(
        secret.length, hintOf(hash), salt, digestOf(salt, secret, 0, secret.length));
  }

  static SecretFingerprint parse(String text) {
    String[] words = text.split(" ", -1);
    return new SecretFingerprint(
        Integer.parseInt(words[0]), Integer.parseInt(words[1]), words[2], words[3]);
  }

  @Override
  public String toString() {
    return length + " " + hint + " " + salt + " " + digest;
  }

  boolean matches(byte[] content) {
    return content.length == length && digest.equals(digestOf(salt, content, 0, length));
  }

  /** Where the secret next starts in the content, or -1. */
  int indexIn(byte[] content, int from) {
    int hash = 0;
    int weightOfLeaving = 1;
    for (int at = from; at < content.length && length > 0; at++) {
      hash = hash * BASE + content[at];
      int start = at + 1 - length;
      if (start > from) {
        hash -= weightOfLeaving * content[start - 1];
      } else {
        weightOfLeaving *= BASE;
      }
      if (start >= from
          && hintOf(hash) == hint
          && digest.equals(digestOf(salt, content, start, length))) {
        return start;
      }
    }
    return -1;
  }

  private static int hintOf(int hash) {
    return (hash * 0x9e3779b1) >>> 16;
  }

  private static String digestOf(String salt, byte[] content, int start, int length) {
    MessageDigest sha256 = Sha256.newDigest();
    sha256.update(salt.getBytes(UTF_8));
    sha256.update(content, start, length);
    return Sha256.hex(sha256);
  }
}
