package dev.tend.linux.disk;

import dev.tend.linux.libc.Errno;

/**
 * Asks the kernel whether any process has a file open for writing. It refuses a read lease for as
 * long as one has, whenever that process opened the file and by whichever name.
 */
final class ReadLease {
  private static final int F_SETSIG = 10;
  private static final int F_SETLEASE = 1024;
  private static final int F_RDLCK = 0;
  private static final int F_UNLCK = 2;
  private static final int SIGURG = 23;
  private static final int NFS = 0x6969;
  private static final int CIFS = 0xFF534D42;
  private static final int SMB2 = 0xFE534D42;

  enum Result {
    NO_WRITER,
    WRITER,
    /** The file system has no leases, or the file is another user's and Tend lacks CAP_LEASE. */
    UNKNOWN
  }

  private ReadLease() {}

  /** The lease is given back at once, since a writer would have to wait for it. */
  static Result probe(int pinned) {
    int open = Syscalls.reopen(pinned);
    if (open < 0) {
      // Another program's write lease, such as Samba's, keeps readers out. Any other error is for
      // the caller's own read to report.
      return open == Errno.EAGAIN ? Result.WRITER : Result.NO_WRITER;
    }
    try {
      // A writer that comes meanwhile sets off SIGIO, which would end Tend. SIGURG is ignored.
      int result = Syscalls.FCNTL.callInt(open, F_SETSIG, SIGURG);
      result = result < 0 ? result : Syscalls.FCNTL.callInt(open, F_SETLEASE, F_RDLCK);
      if (result == 0) {
        // Closing is not enough, because a child that is just starting shares the descriptor.
        Syscalls.FCNTL.callInt(open, F_SETLEASE, F_UNLCK);
        return Result.NO_WRITER;
      }
      return result == Errno.EAGAIN && !isOnNetworkFileSystem(open)
          ? Result.WRITER
          : Result.UNKNOWN;
    } finally {
      Syscalls.close(open);
    }
  }

  /** NFS and SMB also give EAGAIN for any file that the server has not delegated. */
  private static boolean isOnNetworkFileSystem(int descriptor) {
    int type = Syscalls.fileSystemType(descriptor);
    return type == NFS || type == CIFS || type == SMB2;
  }
}
