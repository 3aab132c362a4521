package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.world.Store;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** The thread that keeps the mirror up to date. */
final class MirrorUpdater {
  private static final long MILLIS_AFTER_A_FAILURE = 100;

  private final Semaphore signals = new Semaphore(0);
  private final Store.Watch watch;
  private final Reachability reachability;
  private final Consumer<Store.Changes> consumer;
  private final Thread thread =
      Thread.ofPlatform().daemon().name("tend-world-reader").unstarted(this::run);

  MirrorUpdater(Store store, Reachability reachability, Consumer<Store.Changes> consumer)
      throws Failure {
    this.reachability = reachability;
    this.consumer = consumer;
    watch = store.watch(WorldKeys.ROOT, Signal.of(signals::release));
  }

  void start() {
    thread.start();
  }

  private void run() {
    try {
      while (true) {
        signals.drainPermits();
        long wait = catchUp() ? Long.MAX_VALUE : MILLIS_AFTER_A_FAILURE;
        var _ = signals.tryAcquire(wait, TimeUnit.MILLISECONDS);
      }
    } catch (InterruptedException _) {
      // The link is closing.
    }
  }

  private boolean catchUp() throws InterruptedException {
    try {
      consumer.accept(watch.changes());
      reachability.recordRead(null);
      return true;
    } catch (Failure | RuntimeException e) {
      reachability.recordRead(Reachability.failureOf(e));
      return false;
    }
  }

  void stop() throws InterruptedException {
    thread.interrupt();
    var _ = thread.join(Duration.ofSeconds(10));
    watch.close();
  }
}
