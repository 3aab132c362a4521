package dev.tend.kit.disk;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Opens what a user names as input. */
public final class Streams {
  private Streams() {}

  /** Refuses a named FIFO or a device, since opening one can block beyond any interrupt. */
  public static InputStream open(Path file) throws IOException {
    if (Files.readAttributes(file, BasicFileAttributes.class).isOther() && hasName(file)) {
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
    return Files.newInputStream(file);
  }

  /** A shell's pipe, as behind /dev/stdin, has none, and opens at once. */
  private static boolean hasName(Path file) {
    try {
      return Files.exists(file.toRealPath());
    } catch (IOException nameless) {
      return false;
    }
  }
}
