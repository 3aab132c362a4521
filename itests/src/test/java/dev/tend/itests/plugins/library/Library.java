package dev.tend.itests.plugins.library;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** Tells which edition of the library a plugin is wired to. */
public final class Library {
  private Library() {}

  public static String edition() throws IOException {
    try (InputStream text = Library.class.getResourceAsStream("/traits/edition")) {
      return new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
