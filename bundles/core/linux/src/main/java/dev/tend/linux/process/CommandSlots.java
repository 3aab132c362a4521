package dev.tend.linux.process;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.tend.linux.libc.CFunction;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.Semaphore;

/**
 * Makes commands wait their turn, where running them all at once would use up the process's open
 * files, and so fail whichever resource came next.
 */
final class CommandSlots {
  private static final int RLIMIT_NOFILE = 7;

  /** A command holds up to six descriptors, and half of the limit is left to the rest of Tend. */
  private static final int DESCRIPTORS_EACH = 12;

  private final Semaphore free = new Semaphore(count(), true);

  void acquire() throws InterruptedException {
    free.acquire();
  }

  void release() {
    free.release();
  }

  private static int count() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = arena.allocate(JAVA_LONG, 2);
      new CFunction("getrlimit").callInt(RLIMIT_NOFILE, limits.address());
      long soft = limits.get(JAVA_LONG, 0);
      return Math.clamp(Long.divideUnsigned(soft, DESCRIPTORS_EACH), 1, Integer.MAX_VALUE);
    }
  }
}
