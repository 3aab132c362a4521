package dev.tend.linux.process;

import dev.tend.api.Bytes;
import java.util.Arrays;

/** The last bytes of a stream: a buffer that grows to its limit, and is a ring from then on. */
final class TailBuffer {
  private final int limit;
  private byte[] ring = new byte[0];
  private long total;

  TailBuffer(int limit) {
    this.limit = limit;
  }

  void add(byte[] bytes, int length) {
    if (ring.length < limit && total + length > ring.length) {
      ring = Arrays.copyOf(ring, (int) Math.min(limit, 2 * (total + length)));
    }
    for (int from = 0; from < length; ) {
      int at = (int) (total % limit);
      int count = Math.min(length - from, limit - at);
      System.arraycopy(bytes, from, ring, at, count);
      from += count;
      total += count;
    }
  }

  boolean isTruncated() {
    return total > limit;
  }

  Bytes bytes() {
    if (!isTruncated()) {
      return Bytes.copyOf(Arrays.copyOf(ring, (int) total));
    }
    int oldest = (int) (total % limit);
    byte[] ordered = Arrays.copyOfRange(ring, oldest, oldest + limit);
    System.arraycopy(ring, 0, ordered, limit - oldest, oldest);
    return Bytes.copyOf(ordered);
  }
}
