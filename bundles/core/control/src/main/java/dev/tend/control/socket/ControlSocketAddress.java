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
import org.jspecify.annotations.Nullable;

/**
 * The address of the control socket in a folder, valid until it is closed. An address holds about a
 * hundred bytes, so a deeper folder is named through a descriptor that is open on it.
 */
final class ControlSocketAddress implements AutoCloseable {
  static final String FILE_NAME = "control.sock";
  private static final int MAX_BYTES = 100;

  final UnixDomainSocketAddress value;
  private final @Nullable FileChannel opened;

  private ControlSocketAddress(Path folder, @Nullable FileChannel opened) {
    value = UnixDomainSocketAddress.of(folder.resolve(FILE_NAME));
    this.opened = opened;
  }

  static ControlSocketAddress in(Path folder) throws IOException {
    if (folder.resolve(FILE_NAME).toString().getBytes(UTF_8).length <= MAX_BYTES) {
      return new ControlSocketAddress(folder, null);
    }
    Path real = folder.toRealPath();
    FileChannel opened = FileChannel.open(real);
    try {
      return new ControlSocketAddress(descriptorOf(real), opened);
    } catch (IOException e) {
      opened.close();
      throw e;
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

  @Override
  public void close() throws IOException {
    if (opened != null) {
      opened.close();
    }
  }
}
