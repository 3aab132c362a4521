package dev.tend.itests;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;

/** Takes samples in a loop, on a thread of its own, and keeps the distinct ones. */
final class BackgroundSampler<T> implements AutoCloseable {
  private final FutureTask<Set<T>> task;
  private volatile boolean ended;

  BackgroundSampler(Callable<Set<T>> sample) {
    task =
        new FutureTask<>(() -> {
          Set<T> seen = new HashSet<>();
          while (!ended) {
            seen.addAll(sample.call());
            LockSupport.parkNanos(100_000);
          }
          seen.addAll(sample.call());
          return seen;
        });
    Thread.ofPlatform().daemon().start(task);
  }

  /** Takes one last sample. */
  Set<T> finish() throws Exception {
    close();
    return task.get();
  }

  @Override
  public void close() {
    ended = true;
  }
}
