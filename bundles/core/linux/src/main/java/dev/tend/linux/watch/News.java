package dev.tend.linux.watch;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** What to tell the watches. Gathered under the lock and sent outside it, each thing once. */
final class News {
  final Set<Watch> changed = new LinkedHashSet<>();
  final Set<Watch> lost = new LinkedHashSet<>();
  final Map<Watch, String> degraded = new HashMap<>();

  void send() {
    for (Map.Entry<Watch, String> entry : degraded.entrySet()) {
      if (!entry.getKey().closed) {
        entry.getKey().signal.degraded(entry.getValue());
      }
    }
    for (Watch watch : changed) {
      send(watch, false);
    }
    for (Watch watch : lost) {
      send(watch, true);
    }
  }

  private static void send(Watch watch, boolean lost) {
    if (watch.closed) {
      return;
    }
    try {
      if (lost) {
        watch.signal.lost();
      } else {
        watch.signal.changed();
      }
    } catch (RuntimeException bug) {
      // One plugin's faulty signal must not end the thread that serves every watch.
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, bug);
    }
  }
}
