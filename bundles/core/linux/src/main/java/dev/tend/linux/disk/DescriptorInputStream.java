package dev.tend.linux.disk;

import dev.tend.linux.libc.Errno;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.util.Objects;

/** Reads an open descriptor, and closes it. */
final class DescriptorInputStream extends InputStream {
  private static final int FAIR_SHARE = 1 << 20;

  private final String path;
  private int descriptor;
  private int sinceYield;

  DescriptorInputStream(int descriptor, String path) {
    this.descriptor = descriptor;
    this.path = path;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] into, int start, int length) throws IOException {
    Objects.checkFromIndexSize(start, length, into.length);
    if (length == 0) {
      return 0;
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted while reading " + path);
    }
    int count = Errno.check(Syscalls.read(descriptor, into, start, length), "read", path);
    shareCarrier(count);
    return count == 0 ? -1 : count;
  }

  /** A native call keeps its carrier thread, so two large files could hold up every repair. */
  @SuppressWarnings("ThreadPriorityCheck")
  private void shareCarrier(int count) {
    sinceYield += count;
    if (sinceYield >= FAIR_SHARE) {
      sinceYield = 0;
      Thread.yield();
    }
  }

  @Override
  public void close() {
    if (descriptor >= 0) {
      Syscalls.close(descriptor);
      descriptor = -1;
    }
  }
}
