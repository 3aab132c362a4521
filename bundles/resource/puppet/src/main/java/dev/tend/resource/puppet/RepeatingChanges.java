package dev.tend.resource.puppet;

import dev.tend.api.kind.Diff;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Remembers the resources that still differ right after their change, as a custom type does that
 * acts at every run. Without this, each poll would change them again and refresh what they notify.
 */
final class RepeatingChanges {
  /** The properties that still differed, and the {@link System#nanoTime} of the next change. */
  private record Repeat(Set<String> properties, long due) {}

  private final Map<String, Repeat> repeats = new ConcurrentHashMap<>();
  private volatile boolean enabled;

  /** Only {@code run} enables it. A single pass never polls, and so is spared the extra check. */
  void enable() {
    enabled = true;
  }

  boolean isEnabled() {
    return enabled;
  }

  /** Records the diffs that remain right after the resource's change. */
  void record(String resource, List<Diff> remaining, Duration delay) {
    long now = System.nanoTime();
    repeats.values().removeIf(repeat -> repeat.due() - now <= 0);
    if (remaining.isEmpty()) {
      repeats.remove(resource);
    } else {
      repeats.put(resource, new Repeat(propertiesOf(remaining), now + delay.toNanos()));
    }
  }

  /** Whether these differences are only those that its last change left, a short while ago. */
  boolean isTooSoon(String resource, List<Diff> diffs) {
    Repeat repeat = repeats.get(resource);
    return repeat != null
        && repeat.due() - System.nanoTime() > 0
        && repeat.properties().containsAll(propertiesOf(diffs));
  }

  private static Set<String> propertiesOf(List<Diff> diffs) {
    return diffs.stream().map(Diff::field).collect(Collectors.toSet());
  }
}
