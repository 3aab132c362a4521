package dev.tend.linux.process;

import dev.tend.api.machine.Exit;

/** Takes a command's output. Called on the command's supervising thread. */
interface OutputSink {
  void stdout(byte[] bytes, int length);

  void stderr(byte[] bytes, int length);

  Exit exit(int status, boolean timedOut);

  /** Whether what the command started may run on after it has exited by itself. */
  boolean allowsDaemons();
}
