package dev.tend.linux.watch;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The watches that are polled, and what each last saw. The lock of its owner guards it. */
final class PolledWatches {
  private final Map<PathWatch, Long> fingerprints = new HashMap<>();

  /** Inputs whose file was just created, and the ticks that have passed since. */
  private final Map<PathWatch, Integer> created = new HashMap<>();

  boolean isIdle() {
    return fingerprints.isEmpty() && created.isEmpty();
  }

  /** Starts to poll a watch, and tells whether that is new. */
  boolean add(PathWatch watch) {
    return !fingerprints.containsKey(watch)
        && fingerprints.put(watch, PathFingerprint.of(watch)) == null;
  }

  void remove(PathWatch watch) {
    fingerprints.remove(watch);
    created.remove(watch);
  }

  /** Stops polling the watches that depend on none of these nodes. */
  void retainThoseOf(List<WatchNode> refused) {
    Set<PathWatch> stillPolled = new HashSet<>();
    for (WatchNode node : refused) {
      stillPolled.addAll(node.pathWatches());
      stillPolled.addAll(node.contentWatches());
    }
    fingerprints.keySet().retainAll(stillPolled);
  }

  List<PathWatch> polled() {
    return List.copyOf(fingerprints.keySet());
  }

  /** Records a fingerprint, and tells whether it differs from the last. */
  boolean differs(PathWatch watch, long fingerprint) {
    Long last = fingerprints.replace(watch, fingerprint);
    return last != null && last != fingerprint;
  }

  /**
   * Delays the signal for a new input until its writer closes it. A finished file that was linked
   * into place (O_TMPFILE) looks the same at first, but no write and no close will follow.
   */
  void awaitWriter(PathWatch watch) {
    created.put(watch, 0);
  }

  void cancelAwaitWriter(PathWatch watch) {
    created.remove(watch);
  }

  /** Reports the new inputs that have content, though nobody wrote to them for a whole tick. */
  void tick(PendingSignals pending) {
    created.replaceAll((_, ticks) -> ticks + 1);
    for (PathWatch watch : List.copyOf(created.keySet())) {
      if (created.remove(watch, 2) && !watch.beingWritten && watch.path.toFile().length() > 0) {
        pending.changed.add(watch);
      }
    }
  }
}
