package dev.tend.api.graph;

import dev.tend.api.Bytes;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** Where a secret was read from, so that it can be read again and need not be stored. */
public sealed interface SecretSource {
  /** A file, by its absolute path. */
  record FromFile(Path path) implements SecretSource {}

  /**
   * The content of an encrypted file. With a key, it gives the secret even once the file is gone.
   */
  record FromEncrypted(Bytes content) implements SecretSource {}

  /** A variable of Tend's environment. */
  record FromVariable(String name) implements SecretSource {}

  /** What a command prints, when it runs without a shell in this folder. */
  record FromCommand(List<String> words, Path folder) implements SecretSource {
    public static final Duration TIMEOUT = Duration.ofSeconds(30);
  }

  /**
   * The secret in the text of a file or of a command's output. A password loses the line break that
   * ends it. A key of several lines keeps its own.
   */
  static String secretIn(String text) {
    String whole = text.replaceFirst("\\A\\x{FEFF}", "");
    return whole.indexOf('\n') == whole.length() - 1 ? whole.replaceFirst("\r?\n", "") : whole;
  }
}
