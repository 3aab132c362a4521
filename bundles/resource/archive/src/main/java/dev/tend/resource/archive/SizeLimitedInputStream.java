package dev.tend.resource.archive;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** A stream that fails once it has given more than it is allowed. It never closes its source. */
final class SizeLimitedInputStream extends InputStream {
  private final InputStream in;
  private final Supplier<IOException> excess;
  private long left;

  SizeLimitedInputStream(InputStream in, Supplier<IOException> excess) {
    this.in = in;
    this.excess = excess;
  }

  void allow(long bytes) {
    left = bytes;
  }

  long left() {
    return left;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    int count = in.read(buffer, offset, length);
    left -= Math.max(count, 0);
    if (left < 0) {
      throw excess.get();
    }
    return count;
  }
}
