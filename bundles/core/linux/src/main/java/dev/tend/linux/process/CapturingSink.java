package dev.tend.linux.process;

import dev.tend.api.machine.Exit;

/** Keeps the end of each stream, and of both together. */
final class CapturingSink implements OutputSink {
  private final TailBuffer stdout = new TailBuffer(Exit.outputLimit());
  private final TailBuffer stderr = new TailBuffer(Exit.outputLimit());
  private final TailBuffer both = new TailBuffer(Exit.outputLimit());

  @Override
  public void stdout(byte[] bytes, int length) {
    stdout.add(bytes, length);
    both.add(bytes, length);
  }

  @Override
  public void stderr(byte[] bytes, int length) {
    stderr.add(bytes, length);
    both.add(bytes, length);
  }

  @Override
  public Exit exit(int status, boolean timedOut) {
    return new Exit(
        status, timedOut, stdout.bytes(), stderr.bytes(), both.bytes(), both.isTruncated());
  }

  @Override
  public boolean allowsDaemons() {
    return true;
  }
}
