package dev.tend.cli.command;

import dev.tend.api.Failure;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file that only its owner can read, whole or not at all. */
final class OwnerOnlyFile {
  private OwnerOnlyFile() {}

  static void replace(Path file, InputStream content) throws Failure {
    write(file, content, StandardCopyOption.ATOMIC_MOVE);
  }

  static void create(Path file, InputStream content) throws Failure {
    write(file, content);
  }

  private static void write(Path file, InputStream content, CopyOption... how) throws Failure {
    try {
      // A temporary file has mode 0600.
      Path draft = Files.createTempFile(file.resolveSibling("."), ".tend-", "");
      try (FileOutputStream stream = new FileOutputStream(draft.toFile())) {
        content.transferTo(stream);
        stream.getFD().sync();
        Files.move(draft, file, how);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw asFailure("cannot write " + file, e);
    }
  }

  static Failure asFailure(String what, IOException cause) {
    return switch (cause) {
      case Failure failure -> failure;
      case FileAlreadyExistsException _ -> new Failure(what + ": it exists; name a new file");
      default -> new Failure(what + ": " + Failure.reasonOf(cause));
    };
  }
}
