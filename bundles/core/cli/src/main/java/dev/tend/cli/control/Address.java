package dev.tend.cli.control;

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
final class Address implements AutoCloseable {
  static final String NAME = "control.sock";
  private static final int LONGEST = 100;

  final UnixDomainSocketAddress value;
  private final @Nullable FileChannel opened;

  private Address(Path folder, @Nullable FileChannel opened) {
    value = UnixDomainSocketAddress.of(folder.resolve(NAME));
    this.opened = opened;
  }

  static Address in(Path folder) throws IOException {
    if (folder.resolve(NAME).toString().getBytes(UTF_8).length <= LONGEST) {
      return new Address(folder, null);
    }
    Path real = folder.toRealPath();
    FileChannel opened = FileChannel.open(real);
    try {
      return new Address(descriptorOf(real), opened);
    } catch (IOException e) {
      opened.close();
      throw e;
    }
  }

  /** Java does not tell a channel's descriptor. */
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
