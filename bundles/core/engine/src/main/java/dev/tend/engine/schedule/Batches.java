package dev.tend.engine.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Auto-grouping: holds changes that can share an action while more of their kind are checked. */
final class Batches {
  /** One slow check must not hold up the changes that are ready. */
  private static final long LONGEST_WAIT = TimeUnit.SECONDS.toNanos(2);

  /** A timeout interrupts the whole batch, so only equal ones are grouped. */
  private record Key(String kind, String batchKey, long timeout) {}

  private record Waiting(long due, List<Job> jobs) {}

  private final Map<Key, Waiting> waiting = new LinkedHashMap<>();
  private final Map<String, Integer> checking = new HashMap<>();

  /** Counts a check as begun, or with -1 as ended. */
  void countCheck(Job job, int step) {
    String kind = job.step().id().kind();
    checking.put(kind, checking.getOrDefault(kind, 0) + step);
  }

  void add(Job job, String batchKey, long now) {
    Key key = new Key(job.step().id().kind(), batchKey, job.step().meta().timeout());
    waiting
        .computeIfAbsent(key, _ -> new Waiting(now + LONGEST_WAIT, new ArrayList<>()))
        .jobs
        .add(job);
  }

  void remove(Job job) {
    waiting.values().forEach(batch -> batch.jobs.remove(job));
    waiting.values().removeIf(batch -> batch.jobs.isEmpty());
  }

  /** Takes out the batches that have nothing more to wait for. */
  List<List<Job>> takeReady(long now) {
    if (waiting.isEmpty()) {
      return List.of();
    }
    List<List<Job>> ready = new ArrayList<>();
    for (Iterator<Map.Entry<Key, Waiting>> all = waiting.entrySet().iterator(); all.hasNext(); ) {
      Map.Entry<Key, Waiting> batch = all.next();
      if (checking.getOrDefault(batch.getKey().kind, 0) == 0 || batch.getValue().due <= now) {
        ready.add(batch.getValue().jobs);
        all.remove();
      }
    }
    return ready;
  }

  long nextDue() {
    return waiting.isEmpty() ? Long.MAX_VALUE : waiting.values().iterator().next().due;
  }
}
