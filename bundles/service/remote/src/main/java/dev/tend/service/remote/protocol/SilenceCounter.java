package dev.tend.service.remote.protocol;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Counts the ticks for which a read has waited for data. Any byte resets the count, so a long
 * message on a slow link is no silence, and neither is the time that the reader spends elsewhere.
 */
final class SilenceCounter extends FilterInputStream {
  private static final int NOT_READING = -1;

  private final AtomicInteger ticks = new AtomicInteger(NOT_READING);

  SilenceCounter(InputStream in) {
    super(in);
  }

  @Override
  public int read(byte[] into, int start, int length) throws IOException {
    ticks.set(0);
    int count = in.read(into, start, length);
    ticks.set(NOT_READING);
    return count;
  }

  int tick() {
    return Math.max(0, ticks.updateAndGet(count -> count == NOT_READING ? count : count + 1));
  }
}
