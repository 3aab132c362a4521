package dev.tend.cli.command;

import dev.tend.api.Failure;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.CopyOption;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a file that only its owner can read, whole or not at all. */
final class OwnerOnlyFile {
  private OwnerOnlyFile() {}

  /** Without an option that replaces it, a file that exists is refused. */
  static void write(Path file, InputStream content, CopyOption... how) throws Failure {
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
    } catch (FileAlreadyExistsException _) {
      throw new Failure("cannot write " + file + ": it exists; name a new file");
    } catch (IOException e) {
      throw e instanceof Failure failure
          ? failure
          : new Failure("cannot write " + file + ": " + Failure.reasonOf(e));
    }
  }
}
