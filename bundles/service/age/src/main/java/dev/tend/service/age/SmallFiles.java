package dev.tend.service.age;

import dev.tend.api.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Reads files whole, and their modes and owners. */
final class SmallFiles {
  private SmallFiles() {}

  /** Whether the path names one of this process's descriptors, as a shell's {@code <(…)} does. */
  static boolean isDescriptor(Path file) {
    return file.toString().matches("/dev/stdin|(/dev|/proc/self)/fd/\\d+");
  }

  /** Refuses a named FIFO or a device, since opening one can block beyond any interrupt. */
  static byte[] read(Path file, int mostMebibytes) throws Failure {
    int most = mostMebibytes << 20;
    byte[] bytes;
    try {
      if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()
          && !isDescriptor(file)) {
        throw new Failure("it is not a regular file");
      }
      try (InputStream stream = Files.newInputStream(file)) {
        bytes = stream.readNBytes(most + 1);
      }
    } catch (IOException e) {
      throw cannotRead(file, e);
    }
    if (bytes.length > most) {
      throw new Failure(
          file + " is larger than the limit of " + mostMebibytes + " MiB; is it the right file?");
    }
    return bytes;
  }

  static int mode(Path path) throws Failure {
    return attribute(path, "unix:mode") & 07777;
  }

  static int owner(Path path) throws Failure {
    return attribute(path, "unix:uid");
  }

  static int thisUser() throws Failure {
    return owner(Path.of("/proc/self"));
  }

  private static int attribute(Path path, String name) throws Failure {
    try {
      return (Integer) Files.getAttribute(path, name);
    } catch (IOException e) {
      throw cannotRead(path, e);
    }
  }

  static Failure cannotRead(Path path, IOException cause) {
    return new Failure("cannot read " + path + ": " + Failure.reasonOf(cause));
  }
}
