package dev.tend.control.socket;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/**
 * The address of the control socket in a folder. An address holds about a hundred bytes, so a
 * deeper folder is named through a descriptor that is open on it.
 */
final class ControlSocketAddress {
  static final String FILE_NAME = "control.sock";
  private static final int MAX_BYTES = 100;

  /** Binds or connects. The address is valid only during the call. */
  interface Operation<T> {
    T apply(UnixDomainSocketAddress address) throws IOException;
  }

  private ControlSocketAddress() {}

  static <T> T use(Path folder, Operation<T> operation) throws IOException {
    if (folder.resolve(FILE_NAME).toString().getBytes(UTF_8).length <= MAX_BYTES) {
      return operation.apply(UnixDomainSocketAddress.of(folder.resolve(FILE_NAME)));
    }
    Path real = folder.toRealPath();
    try (FileChannel _ = FileChannel.open(real)) {
      return operation.apply(UnixDomainSocketAddress.of(descriptorOf(real).resolve(FILE_NAME)));
    }
  }

  /** Java does not expose a channel's descriptor, so it is looked up in /proc. */
  private static Path descriptorOf(Path folder) throws IOException {
    try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
      for (Path link : links) {
        try {
          if (Files.readSymbolicLink(link).equals(folder)) {
            return link;
          }
        } catch (NoSuchFileException _) {
          // Another thread has closed that one.
        }
      }
    }
    throw new Failure(folder + " was moved");
  }
}
