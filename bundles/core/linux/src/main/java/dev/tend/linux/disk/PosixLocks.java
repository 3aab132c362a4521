package dev.tend.linux.disk;

import java.nio.file.Path;
import java.util.OptionalInt;

/** Looks at other processes' {@code fcntl} locks. Reading /proc/locks would take milliseconds. */
public final class PosixLocks {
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
    try {
      return Syscalls.writeLockHolder(descriptor);
    } finally {
      Syscalls.close(descriptor);
    }
  }
}
