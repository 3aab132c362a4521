package dev.tend.linux.process;

import dev.tend.api.machine.Exit;

/** Keeps the end of each stream, and of both together. */
final class Capture implements Sink {
  private final Tail stdout = new Tail(Exit.outputLimit());
  private final Tail stderr = new Tail(Exit.outputLimit());
  private final Tail both = new Tail(Exit.outputLimit());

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
