package dev.tend.linux.disk;

import java.nio.file.Path;
import java.util.OptionalInt;

/** Looks at other processes' {@code fcntl} locks. Reading /proc/locks would take milliseconds. */
public final class PosixLocks {
  private static final int F_GETLK = 5;
  private static final short F_WRLCK = 1;

  private PosixLocks() {}

  /**
   * The id of the process that has a write lock on the file. It is 0 or less if the kernel cannot
   * name the process, as for one in another namespace. Closing the file drops this process's own
   * POSIX locks on it.
   */
  public static OptionalInt writerOf(Path file) {
    int descriptor = Syscalls.openForReading(file.toString());
    if (descriptor < 0) {
      return OptionalInt.empty();
    }
    try (NativeBuffer buffer = NativeBuffer.take()) {
      // A struct flock of zeros asks what would block a read lock on the whole file. The answer
      // has the lock's type at offset 0, and its process at 24.
      buffer.bytes.put(0, new byte[32]);
      int result = Syscalls.FCNTL.callInt(descriptor, F_GETLK, buffer.address);
      return result == 0 && buffer.bytes.getShort(0) == F_WRLCK
          ? OptionalInt.of(buffer.bytes.getInt(24))
          : OptionalInt.empty();
    } finally {
      Syscalls.close(descriptor);
    }
  }
}
