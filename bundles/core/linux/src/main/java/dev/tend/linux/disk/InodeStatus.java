package dev.tend.linux.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Status;
import dev.tend.linux.libc.CFunction;
import dev.tend.linux.libc.Errno;
import java.nio.ByteBuffer;

/** What {@code statx} says. Its layout, unlike {@code stat}'s, is the same on every processor. */
record InodeStatus(
    Type type,
    int mode,
    long owner,
    long group,
    long size,
    int links,
    long device,
    long mount,
    long number,
    long changedNanos,
    long modifiedNanos)
    implements Status {
  private static final CFunction STATX = new CFunction("statx");
  private static final int STATX_BASIC_STATS = 0x7ff;
  private static final int STATX_MNT_ID = 0x1000;

  static InodeStatus of(int descriptor, String path) throws Failure {
    try (NativeBuffer buffer = NativeBuffer.take()) {
      int wanted = STATX_BASIC_STATS | STATX_MNT_ID;
      int result =
          STATX.callInt(
              descriptor, buffer.text(""), Syscalls.AT_EMPTY_PATH, wanted, buffer.address);
      Errno.check(result, "examine", path);
      return decode(buffer.bytes);
    }
  }

  /** For a descriptor that nothing owns yet: closes it on failure. */
  static InodeStatus ofOrClose(int descriptor, String path) throws Failure {
    try {
      return of(descriptor, path);
    } catch (Failure failure) {
      Syscalls.close(descriptor);
      throw failure;
    }
  }

  private static InodeStatus decode(ByteBuffer statx) {
    int mode = Short.toUnsignedInt(statx.getShort(28));
    long device = statx.getLong(136);
    // Before Linux 5.8 there is no mount id, and a bind mount within one device goes unnoticed.
    long mount = (statx.getInt(0) & STATX_MNT_ID) != 0 ? statx.getLong(144) : device;
    return new InodeStatus(
        typeOf(mode),
        mode & 07777,
        /* owner= */ Integer.toUnsignedLong(statx.getInt(20)),
        /* group= */ Integer.toUnsignedLong(statx.getInt(24)),
        /* size= */ statx.getLong(40),
        /* links= */ statx.getInt(16),
        device,
        mount,
        /* number= */ statx.getLong(32),
        /* changedNanos= */ statx.getLong(96) * 1_000_000_000L + statx.getInt(104),
        /* modifiedNanos= */ statx.getLong(112) * 1_000_000_000L + statx.getInt(120));
  }

  private static Type typeOf(int mode) {
    return switch (mode & 0170000) {
      case 0100000 -> Type.FILE;
      case 0040000 -> Type.FOLDER;
      case 0120000 -> Type.LINK;
      case 0010000 -> Type.FIFO;
      case 0140000 -> Type.SOCKET;
      default -> Type.DEVICE;
    };
  }

  boolean isSameAs(InodeStatus other) {
    return number == other.number && device == other.device;
  }

  @Override
  public String version() {
    return number + ":" + size + "@" + changedNanos;
  }
}
