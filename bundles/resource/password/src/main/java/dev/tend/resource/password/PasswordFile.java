package dev.tend.resource.password;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;

/**
 * Holds a saved password, or is an empty marker that an unsaved one was made. A second file beside
 * the marker tells it from a saved password that was wiped.
 */
record PasswordFile(Context context) {
  static final String NAME = "password";
  private static final String NOT_A_FILE = "/";

  Path path() {
    return context.privateFolder().resolve(NAME);
  }

  private Path unsavedFlagFile() {
    return context.privateFolder().resolve("unsaved");
  }

  /** Whether the file was last written as a marker. */
  boolean isMarker() {
    return Files.exists(unsavedFlagFile(), NOFOLLOW_LINKS);
  }

  /** The content, without the line end that an editor adds. Empty if there is no file. */
  Optional<String> read() throws IOException {
    if (Files.notExists(path(), NOFOLLOW_LINKS)) {
      return Optional.empty();
    }
    if (!Files.isRegularFile(path(), NOFOLLOW_LINKS)) {
      return Optional.of(NOT_A_FILE); // Opening a FIFO would block.
    }
    try (InputStream in = Files.newInputStream(path(), NOFOLLOW_LINKS)) {
      return Optional.of(new String(in.readNBytes(2 * PasswordKind.LONGEST), ISO_8859_1).strip());
    }
  }

  boolean isPrivate() throws IOException {
    return Files.getPosixFilePermissions(path(), NOFOLLOW_LINKS)
        .equals(PosixFilePermissions.fromString("rw-------"));
  }

  void delete() throws IOException {
    Files.deleteIfExists(path());
    Files.deleteIfExists(unsavedFlagFile());
  }

  void write(String content) throws IOException, InterruptedException {
    context.makePrivateFolder();
    Disk disk = context.machine().disk();
    Access ownerOnly = Access.KEEP.withMode(0600);
    disk.replace(path(), Bytes.utf8(content), ownerOnly);
    if (content.isEmpty()) {
      disk.replace(unsavedFlagFile(), Bytes.EMPTY, ownerOnly);
    } else {
      Files.deleteIfExists(unsavedFlagFile());
    }
  }
}
