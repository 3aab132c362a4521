package dev.tend.kit;

import dev.tend.api.Signal;
import dev.tend.api.kind.Watches;
import java.io.IOException;
import java.time.Duration;

/**
 * Watches something that sends no events, by reading it at intervals. Unlike {@link Watches#every},
 * it wakes the resource only after a change, so a quiet run still reaches its converged timeout.
 */
public final class PollingWatch {
  /** Reads the thing, as a value whose {@code equals} tells whether it has changed. */
  @FunctionalInterface
  public interface Probe {
    Object read() throws IOException, InterruptedException;
  }

  private PollingWatch() {}

  /** Reads the thing now, and then at each period on a thread that ends with the watch. */
  public static void add(Watches watches, Duration period, Probe probe)
      throws InterruptedException {
    Object first = read(probe);
    Signal signal = watches.signal();
    watches.add(Thread.startVirtualThread(() -> poll(first, period, probe, signal))::interrupt);
  }

  private static void poll(Object first, Duration period, Probe probe, Signal signal) {
    try {
      for (Object last = first; ; ) {
        Thread.sleep(period);
        Object now = read(probe);
        if (!now.equals(last)) {
          last = now;
          signal.changed();
        }
      }
    } catch (InterruptedException _) {
      // The watch has been closed.
    }
  }

  /** A failure counts as a value, so that the resource's check reports it once. */
  private static Object read(Probe probe) throws InterruptedException {
    try {
      return probe.read();
    } catch (IOException e) {
      return e.getClass();
    }
  }
}
