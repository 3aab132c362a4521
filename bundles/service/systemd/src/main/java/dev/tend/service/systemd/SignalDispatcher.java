package dev.tend.service.systemd;

import dev.tend.api.Subscription;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Passes each signal to the watchers of its topic: a unit's or daemon's path, or a machine's name.
 *
 * <p>Querying a unit that is not loaded makes systemd load it, announce it and drop it again. So
 * UnitNew and UnitRemoved are not subscribed to, and only a new state counts as a change.
 */
final class SignalDispatcher {
  static final List<String> MATCH_RULES =
      List.of(
          "sender='org.freedesktop.DBus',member='NameOwnerChanged',arg0='org.freedesktop.systemd1'",
          "sender='org.freedesktop.systemd1',member='PropertiesChanged',arg0='org.freedesktop.systemd1.Unit'",
          "sender='org.freedesktop.systemd1',member='JobRemoved'",
          "sender='org.freedesktop.systemd1',member='UnitFilesChanged'",
          "sender='org.freedesktop.systemd1',member='Reloading'",
          "sender='org.freedesktop.hostname1',member='PropertiesChanged'",
          "sender='org.freedesktop.machine1',member='MachineNew'",
          "sender='org.freedesktop.machine1',member='MachineRemoved'");

  private static final Duration COALESCING_DELAY = Duration.ofMillis(200);

  private record Watcher(Runnable changed, Runnable lost) {}

  private static final class Topic {
    final List<Watcher> watchers = new CopyOnWriteArrayList<>();
    volatile String state = "";
    volatile boolean lastJobWasForeign;
  }

  private final Map<String, Topic> topics = new ConcurrentHashMap<>();

  /** Signals carry a unit's real name. This maps its topic to the topics of its aliases. */
  private final Map<String, Set<String>> aliases = new ConcurrentHashMap<>();

  private final Map<String, Consumer<String>> ownJobs = new ConcurrentHashMap<>();
  private final AtomicBoolean wakeAllIsScheduled = new AtomicBoolean();
  private final ScheduledExecutorService clock =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().name("dbus-clock").factory());
  private volatile boolean reloadIsOwn;

  Subscription watch(String key, Runnable changed, Runnable lost) {
    Watcher watcher = new Watcher(changed, lost);
    topics.compute(
        key,
        (_, known) -> {
          Topic topic = known == null ? new Topic() : known;
          topic.watchers.add(watcher);
          return topic;
        });
    return () ->
        topics.computeIfPresent(
            key,
            (_, topic) -> {
              topic.watchers.remove(watcher);
              return topic.watchers.isEmpty() ? null : topic;
            });
  }

  /** Returns whether the alias was not known before. */
  boolean addAlias(UnitName alias, UnitName real) {
    return aliases
        .computeIfAbsent(real.objectPath(), _ -> ConcurrentHashMap.newKeySet())
        .add(alias.objectPath());
  }

  void onJobEnd(String job, Consumer<String> result) {
    ownJobs.put(job, result);
  }

  void forgetJob(String job) {
    ownJobs.remove(job);
  }

  /** A reload that Tend makes for one unit need not wake the watchers of all the others. */
  void setReloadIsOwn(boolean own) {
    reloadIsOwn = own;
  }

  boolean isWatched(UnitName unit) {
    return topics.containsKey(unit.objectPath());
  }

  /** Whether another program queued the job that last ended for this unit, while it was watched. */
  boolean lastJobWasForeign(UnitName unit) {
    return topicsOf(unit.objectPath()).anyMatch(topic -> topic.lastJobWasForeign);
  }

  void onSignal(String path, String member, List<?> values) {
    switch (member) {
      case "PropertiesChanged" -> propertiesChanged(path, (Map<?, ?>) values.get(1));
      case "JobRemoved" -> jobEnded(values.get(1) + "", values.get(2) + "", values.get(3) + "");
      case "MachineNew", "MachineRemoved" -> wake(values.getFirst() + "");
      case "UnitFilesChanged" -> wakeAllSoon();
      case "Reloading" -> {
        if (!reloadIsOwn && values.contains(false)) {
          wakeAllSoon();
        }
      }
      default -> {}
    }
  }

  private void propertiesChanged(String path, Map<?, ?> properties) {
    if (!(properties.get("ActiveState") instanceof String state)) {
      wake(path);
      return;
    }
    for (Topic topic : topicsOf(path).toList()) {
      if (!topic.state.equals(state)) {
        topic.state = state;
        wake(topic);
      }
    }
  }

  private void jobEnded(String job, String unit, String result) {
    Consumer<String> own = ownJobs.remove(job);
    for (Topic topic : topicsOf(new UnitName(unit).objectPath()).toList()) {
      topic.lastJobWasForeign = own == null;
      wake(topic);
    }
    if (own != null) {
      own.accept(result);
    }
  }

  private Stream<Topic> topicsOf(String key) {
    return Stream.concat(Stream.of(key), aliases.getOrDefault(key, Set.of()).stream())
        .flatMap(name -> Stream.ofNullable(topics.get(name)));
  }

  private void wake(String key) {
    topicsOf(key).forEach(SignalDispatcher::wake);
  }

  private static void wake(Topic topic) {
    topic.watchers.forEach(watcher -> watcher.changed().run());
  }

  void wakeAfter(Duration delay, UnitName unit) {
    schedule(delay, () -> wake(unit.objectPath()));
  }

  /** For signals that name no unit. Wakes every watcher, once for a whole burst of them. */
  private void wakeAllSoon() {
    if (wakeAllIsScheduled.compareAndSet(false, true)) {
      schedule(
          COALESCING_DELAY,
          () -> {
            wakeAllIsScheduled.set(false);
            reportLostSignals();
          });
    }
  }

  void reportLostSignals() {
    for (Topic topic : topics.values()) {
      topic.state = "";
      topic.watchers.forEach(watcher -> watcher.lost().run());
    }
  }

  private void schedule(Duration delay, Runnable task) {
    try {
      var _ = clock.schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException _) {
      // The dispatcher is closed, so there is no watcher left to wake.
    }
  }

  void close() {
    clock.shutdownNow();
  }
}
