package dev.tend.service.age;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tend.api.Failure;
import java.util.Base64;

/**
 * The text form of an age file. Jagged reads it only exactly as age writes it and only with a key,
 * whereas git and editors change line endings, and {@code validate} has no key.
 */
final class Armor {
  static final String BEGIN = "-----BEGIN AGE ENCRYPTED FILE-----";
  private static final String END = "-----END AGE ENCRYPTED FILE-----";
  private static final int LINE_LENGTH = 64;

  private Armor() {}

  static byte[] wrap(byte[] binary) {
    String lines = Base64.getMimeEncoder(LINE_LENGTH, new byte[] {'\n'}).encodeToString(binary);
    return String.join("\n", BEGIN, lines, END, "").getBytes(US_ASCII);
  }

  /** If the text is not armor, the failure says what it is instead, and quotes none of it. */
  static byte[] unwrap(String name, String content) throws Failure {
    String text = content.strip();
    if (text.contains(BEGIN) && text.lines().anyMatch(line -> line.startsWith("<<<<<<< "))) {
      throw new Failure(
          name
              + " has a merge conflict; take one side, as with git checkout --ours, and edit that");
    } else if (!text.startsWith(BEGIN)) {
      throw new Failure(name + whatElseItIs(text));
    } else if (!text.endsWith(END) || text.length() < BEGIN.length() + END.length()) {
      throw AgeFile.damaged(name, "it does not end with " + END);
    }
    String body = text.substring(BEGIN.length(), text.length() - END.length());
    try {
      return Base64.getDecoder().decode(body.replaceAll("\\s+", ""));
    } catch (IllegalArgumentException _) {
      throw AgeFile.damaged(name, "its lines are not Base64");
    }
  }

  private static String whatElseItIs(String text) {
    if (text.isEmpty()) {
      return " is empty; put a secret in it with tend secret encrypt";
    } else if (text.startsWith("version https://git-lfs.")) {
      return " is only a pointer of Git LFS; fetch the file itself with git lfs pull";
    } else if (text.startsWith("$ANSIBLE_VAULT;")) {
      return " is in Ansible Vault's format; pipe ansible-vault view into tend secret encrypt";
    } else if (text.contains(BEGIN)) {
      return " has other text before " + BEGIN + "; take that out";
    }
    return " is not encrypted with age; if it is clear text, encrypt it with"
        + " tend secret encrypt NEW.age < FILE, and keep it out of git";
  }
}
