package dev.tend.resource.password;

import java.security.SecureRandom;

/** Makes and recognises passwords of ASCII letters. */
final class PasswordGenerator {
  private static final String ALPHABET = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

  private PasswordGenerator() {}

  static String random(int length) {
    SecureRandom random = new SecureRandom();
    StringBuilder letters = new StringBuilder(length);
    for (int i = 0; i < length; i++) {
      letters.append(ALPHABET.charAt(random.nextInt(ALPHABET.length())));
    }
    return letters.toString();
  }

  static boolean isValid(String text, int length) {
    return text.length() == length && text.chars().allMatch(c -> ALPHABET.indexOf(c) >= 0);
  }
}
