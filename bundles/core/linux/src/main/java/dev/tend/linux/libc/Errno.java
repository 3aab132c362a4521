package dev.tend.linux.libc;

import dev.tend.api.Failure;

/** The kernel's error numbers, negated as {@link CFunction} returns them, and their messages. */
public final class Errno {
  public static final int EPERM = -1;
  public static final int ENOENT = -2;
  public static final int EINTR = -4;
  public static final int EIO = -5;
  public static final int EAGAIN = -11;
  public static final int EACCES = -13;
  public static final int EBUSY = -16;
  public static final int EEXIST = -17;
  public static final int ENOTDIR = -20;
  public static final int EISDIR = -21;
  public static final int EINVAL = -22;
  public static final int ENFILE = -23;
  public static final int EMFILE = -24;
  public static final int EFBIG = -27;
  public static final int ENOSPC = -28;
  public static final int EROFS = -30;
  public static final int ENAMETOOLONG = -36;
  public static final int ENOSYS = -38;
  public static final int ENOTEMPTY = -39;
  public static final int ELOOP = -40;
  public static final int ENODATA = -61;
  public static final int EILSEQ = -84;
  public static final int ENOTSUP = -95;
  public static final int ESTALE = -116;
  public static final int EDQUOT = -122;

  private Errno() {}

  /** Passes a result on, unless it is an error. */
  public static int check(int result, String doing, String path) throws Failure {
    if (result < 0) {
      throw failure(result, doing, path);
    }
    return result;
  }

  /** The failure of a call that changed nothing. */
  public static Failure failure(int error, String doing, String path) {
    return new Failure(message(error, doing, path)).untouched();
  }

  public static String message(int error, String doing, String path) {
    return "cannot " + doing + " " + path + ": " + explain(error);
  }

  private static String explain(int error) {
    return switch (error) {
      case EPERM ->
          "the operation is not permitted; run as root, and see that nothing is immutable (lsattr)";
      case EACCES -> "permission denied; run as root, or give this user access";
      case ENOENT -> "it or its folder is gone, or the file system takes no new files; try again";
      case EIO -> "the disk reported an error; see the kernel's log";
      case EAGAIN -> "another program is holding it; try again";
      case EBUSY ->
          "it is a mount point, as a bind-mounted file is; unmount it, or manage what is mounted";
      case EEXIST, ENOTDIR -> "something else is in the way; remove that first";
      case EISDIR -> "a folder is in the way; remove that first";
      case EINVAL -> "the file system does not take that name, id or value; choose another";
      case ENFILE, EMFILE -> "too many files are open; raise the limit (ulimit -n)";
      case EFBIG -> "the file is too large for the file system or for ulimit -f";
      case ENOSPC -> "the file system is full; free some space or inodes";
      case EDQUOT -> "the disk quota is used up; free some space or raise it";
      case EROFS -> "the file system is read-only; remount it for writing";
      case ENAMETOOLONG -> "a name is too long; most file systems take 255 bytes";
      case ENOTEMPTY -> "the folder is not empty; remove what it holds first";
      case ELOOP -> "its symbolic links form a loop; mend them";
      case ENOTSUP, ENOSYS -> "the file system does not support that";
      case ESTALE -> "the server no longer knows the file; try again, or remount";
      default -> "the kernel reported error " + -error + "; see errno(3)";
    };
  }
}
