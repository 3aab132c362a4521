package dev.tend.api.machine;

import dev.tend.api.Bytes;

/**
 * How a command ended.
 *
 * @param status the exit status, or 128 plus the signal that ended it
 * @param timedOut whether it was ended for running too long
 * @param output both streams, in the order in which they were read
 * @param truncated whether a stream passed {@link #outputLimit}; then only its end is here
 */
public record Exit(
    int status, boolean timedOut, Bytes stdout, Bytes stderr, Bytes output, boolean truncated) {

  private static final int TAIL_LINES = 40;
  private static final int TAIL_CHARACTERS = 8000;

  /** How many bytes of each stream are kept. */
  public static int outputLimit() {
    return 1 << 20;
  }

  public boolean succeeded() {
    return status == 0 && !timedOut;
  }

  /** The last lines of both streams, as the detail of a {@link dev.tend.api.Failure}. */
  public String tail() {
    String text = output.lossyText().stripTrailing();
    int start = text.length();
    for (int lines = 0; lines < TAIL_LINES && start >= 0; lines++) {
      start = text.lastIndexOf('\n', start - 1);
    }
    start = Math.max(start + 1, text.length() - TAIL_CHARACTERS);
    return (start > 0 ? "...\n" : "") + text.substring(start);
  }
}
