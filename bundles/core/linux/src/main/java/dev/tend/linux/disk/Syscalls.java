package dev.tend.linux.disk;

import dev.tend.linux.libc.CFunction;
import dev.tend.linux.libc.Errno;
import java.util.Set;

/** The system calls on files. Each returns its result, or one of the negative {@link Errno}s. */
final class Syscalls {
  private static final boolean ARM_FLAGS =
      Set.of("aarch64", "ppc64le").contains(System.getProperty("os.arch"));

  static final int O_DIRECTORY = ARM_FLAGS ? 040000 : 0200000;
  private static final int O_NOFOLLOW = ARM_FLAGS ? 0100000 : 0400000;
  private static final int O_WRONLY = 01;
  private static final int O_CREAT = 0100;
  private static final int O_EXCL = 0200;
  static final int O_APPEND = 02000;
  private static final int O_NONBLOCK = 04000;
  private static final int O_CLOEXEC = 02000000;
  private static final int O_PATH = 010000000;
  private static final int PIN = O_PATH | O_NOFOLLOW | O_CLOEXEC;

  static final int AT_FDCWD = -100;
  static final int AT_REMOVEDIR = 0x200;
  static final int AT_EMPTY_PATH = 0x1000;

  private static final int SYS_OPENAT2 = 437;
  private static final int OPEN_HOW_SIZE = 24;
  private static final int RESOLVE_NO_SYMLINKS = 4;
  private static final int RENAME_NOREPLACE = 1;
  private static final int RENAME_EXCHANGE = 2;
  private static final int F_DUPFD_CLOEXEC = 1030;
  private static final int LOCK_EX_NB = 2 | 4;

  private static final CFunction SYSCALL = new CFunction("syscall");
  private static final CFunction OPENAT = new CFunction("openat");
  private static final CFunction CLOSE = new CFunction("close");
  static final CFunction FCNTL = new CFunction("fcntl");
  private static final CFunction FSTATFS = new CFunction("fstatfs");
  private static final CFunction FLOCK = new CFunction("flock");
  private static final CFunction READ = new CFunction("read");
  private static final CFunction WRITE = new CFunction("write");
  private static final CFunction CHMOD = new CFunction("chmod");
  private static final CFunction FCHMOD = new CFunction("fchmod");
  private static final CFunction FCHOWNAT = new CFunction("fchownat");
  private static final CFunction MKDIRAT = new CFunction("mkdirat");
  private static final CFunction SYMLINKAT = new CFunction("symlinkat");
  private static final CFunction LINKAT = new CFunction("linkat");
  private static final CFunction UNLINKAT = new CFunction("unlinkat");
  private static final CFunction RENAMEAT = new CFunction("renameat");
  private static final CFunction RENAMEAT2 = new CFunction("renameat2");

  private Syscalls() {}

  /** Gives an {@code O_PATH} descriptor, which opens nothing and does not follow a link. */
  static int pin(int folder, String name, int flags) {
    return open(folder, name, PIN | flags, 0);
  }

  /** Pins the end of a whole path, failing if any folder on the way is a link. */
  static int pinWithoutLinks(String path, int flags) {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      buffer.bytes.putLong(0, PIN | flags).putLong(8, 0).putLong(16, RESOLVE_NO_SYMLINKS);
      return SYSCALL.callInt(
          SYS_OPENAT2, AT_FDCWD, buffer.text(path), buffer.address, OPEN_HOW_SIZE);
    }
  }

  /** The path by which the kernel reaches the very inode that a descriptor pins. */
  static String pathOf(int pinned) {
    return "/proc/self/fd/" + pinned;
  }

  /** Opens a pinned file or folder for reading, without waiting for another program's lease. */
  static int reopen(int pinned) {
    return openForReading(pathOf(pinned));
  }

  static int openForReading(String path) {
    return open(AT_FDCWD, path, O_NONBLOCK | O_CLOEXEC, 0);
  }

  /** Opens a pinned file so that each write goes to its end. */
  static int reopenToAppend(int pinned) {
    return open(AT_FDCWD, pathOf(pinned), O_WRONLY | O_APPEND | O_NONBLOCK | O_CLOEXEC, 0);
  }

  /** Opens a new file for writing. Fails on any existing entry, a dangling link included. */
  static int create(int folder, String name, int mode) {
    return open(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  }

  private static int open(int folder, String name, int flags, int mode) {
    return call(OPENAT, folder, name, flags, mode);
  }

  /** Calls a function whose arguments are numbers and at most two strings. */
  static int call(CFunction function, Object... arguments) {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      long[] values = new long[arguments.length];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            arguments[i] instanceof Number number
                ? number.longValue()
                : buffer.text((String) arguments[i]);
      }
      return function.callInt(values);
    }
  }

  static int duplicate(int descriptor) {
    return FCNTL.callInt(descriptor, F_DUPFD_CLOEXEC, 0);
  }

  static void close(int descriptor) {
    CLOSE.callInt(descriptor);
  }

  /** Locks a file until it is closed, or gives {@code EAGAIN}. */
  static int tryLock(int descriptor) {
    return FLOCK.callInt(descriptor, LOCK_EX_NB);
  }

  /** The magic number of the file system's type, as in statfs(2), or 0 if it is unknown. */
  static int fileSystemType(int descriptor) {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      return FSTATFS.callInt(descriptor, buffer.address) < 0 ? 0 : buffer.bytes.getInt(0);
    }
  }

  static int read(int descriptor, byte[] into, int start, int length) {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      int count = READ.callInt(descriptor, buffer.address, Math.min(length, NativeBuffer.DATA));
      if (count > 0) {
        buffer.bytes.get(0, into, start, count);
      }
      return count;
    }
  }

  /** Goes on until all is written. Gives 0, or the error. */
  static int writeAll(int descriptor, byte[] from, int length) {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      for (int done = 0; done < length; ) {
        int count = Math.min(length - done, NativeBuffer.DATA);
        buffer.bytes.put(0, from, done, count);
        int written = WRITE.callInt(descriptor, buffer.address, count);
        if (written < 0) {
          return written;
        }
        done += written;
      }
      return 0;
    }
  }

  static int chmodOpen(int descriptor, int mode) {
    return FCHMOD.callInt(descriptor, mode);
  }

  static int chmodPinned(int pinned, int mode) {
    return call(CHMOD, pathOf(pinned), mode);
  }

  /** An id of -1 stays as it is. */
  static int chown(int descriptor, long owner, long group) {
    return call(FCHOWNAT, descriptor, "", owner, group, AT_EMPTY_PATH);
  }

  static int mkdir(int folder, String name, int mode) {
    return call(MKDIRAT, folder, name, mode);
  }

  static int symlink(int folder, String name, String target) {
    return call(SYMLINKAT, target, folder, name);
  }

  static int unlink(int folder, String name, int flags) {
    return call(UNLINKAT, folder, name, flags);
  }

  static int rename(int folder, String from, String to) {
    return call(RENAMEAT, folder, from, folder, to);
  }

  /** Gives each of two entries the other's name. A file system such as NFS gives {@code EINVAL}. */
  static int exchange(int folder, String one, String other) {
    return call(RENAMEAT2, folder, one, folder, other, RENAME_EXCHANGE);
  }

  /** Renames a file, or gives {@code EEXIST}. */
  static int renameIfAbsent(int folder, String from, String to) {
    int result = call(RENAMEAT2, folder, from, folder, to, RENAME_NOREPLACE);
    if (result != Errno.EINVAL && result != Errno.ENOSYS) {
      return result;
    }
    // NFS lacks the flag, but a hard link makes the same promise.
    result = call(LINKAT, folder, from, folder, to, 0);
    return result < 0 ? result : unlink(folder, from, 0);
  }
}
