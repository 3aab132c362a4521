package dev.tend.linux.watch;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The watches that need a clock, and what they last saw. Guarded by its owner's lock. */
final class Polling {
  private final Map<Watch, Long> fingerprints = new HashMap<>();

  /** Inputs whose file was just created, and the ticks that have passed since. */
  private final Map<Watch, Integer> created = new HashMap<>();

  boolean isIdle() {
    return fingerprints.isEmpty() && created.isEmpty();
  }

  /** Starts to poll a watch, and tells whether that is new. */
  boolean add(Watch watch) {
    return !fingerprints.containsKey(watch)
        && fingerprints.put(watch, Fingerprint.of(watch)) == null;
  }

  void remove(Watch watch) {
    fingerprints.remove(watch);
    created.remove(watch);
  }

  /** Stops polling the watches that depend on none of these nodes. */
  void retainThoseOf(List<Node> refused) {
    Set<Watch> needy = new HashSet<>();
    for (Node node : refused) {
      needy.addAll(node.holders());
      needy.addAll(node.coverers());
    }
    fingerprints.keySet().retainAll(needy);
  }

  List<Watch> polled() {
    return List.copyOf(fingerprints.keySet());
  }

  /** Records a fingerprint, and tells whether it differs from the last. */
  boolean differs(Watch watch, long fingerprint) {
    Long last = fingerprints.replace(watch, fingerprint);
    return last != null && last != fingerprint;
  }

  /**
   * Holds back the news of a new input until its writer closes it. A finished file that was linked
   * into place (O_TMPFILE) looks the same at first, but no write and no close will follow.
   */
  void awaitWriter(Watch watch) {
    created.put(watch, 0);
  }

  void cancelAwaitWriter(Watch watch) {
    created.remove(watch);
  }

  /** Reports the new inputs that have content, though nobody wrote to them for a whole tick. */
  void tick(News news) {
    created.replaceAll((_, ticks) -> ticks + 1);
    for (Watch watch : List.copyOf(created.keySet())) {
      if (created.remove(watch, 2) && !watch.beingWritten && watch.path.toFile().length() > 0) {
        news.changed.add(watch);
      }
    }
  }
}
