package dev.tend.engine.schedule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Auto-grouping: holds changes that can share an action while more of their kind are checked. */
final class PendingBatches {
  /** How long a batch waits for its next member. One slow check must not hold up the rest. */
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
    Waiting before = waiting.get(key);
    List<Job> jobs = before == null ? new ArrayList<>() : before.jobs;
    jobs.add(job);
    waiting.put(key, new Waiting(now + LONGEST_WAIT, jobs));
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
    long next = Long.MAX_VALUE;
    for (Waiting batch : waiting.values()) {
      next = Math.min(next, batch.due);
    }
    return next;
  }
}
