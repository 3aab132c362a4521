package dev.tend.service.remote.child;

import dev.tend.engine.inner.InnerRun;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stops the child's run: one step at the initiator's request, and all steps if that is lost. */
final class InitiatorWatchdog {
  /** This is the time of five heartbeats. */
  private static final Duration LONGEST_SILENCE = Duration.ofSeconds(15);

  private static final Duration FINISH_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

  private final Runnable interrupt;
  private final Runnable disconnect;
  private final CountDownLatch lost = new CountDownLatch(1);
  private volatile OptionalLong waitingSince = OptionalLong.empty();
  private @Nullable InnerRun run;
  private int steps;

  InitiatorWatchdog(Runnable interrupt, Runnable disconnect) {
    this.interrupt = interrupt;
    this.disconnect = disconnect;
  }

  void start() {
    Thread.ofPlatform().daemon().name("tend-watchdog").start(this::watch);
  }

  /** Only time spent waiting for a message counts as silence, not time spent handling one. */
  void beginWaiting() {
    waitingSince = OptionalLong.of(System.nanoTime());
  }

  void endWaiting() {
    waitingSince = OptionalLong.empty();
  }

  void initiatorLost() {
    lost.countDown();
  }

  boolean isInitiatorLost() {
    return lost.getCount() == 0;
  }

  private void watch() {
    try {
      while (!lost.await(1, TimeUnit.SECONDS)) {
        long now = System.nanoTime();
        if (now - waitingSince.orElse(now) > LONGEST_SILENCE.toNanos()) {
          initiatorLost();
        }
      }
      disconnect.run();
      for (Duration timeout : List.of(FINISH_TIMEOUT, CANCEL_TIMEOUT, CANCEL_TIMEOUT)) {
        takeStopStep();
        Thread.sleep(timeout);
      }
      Runtime.getRuntime().halt(1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  synchronized void attach(InnerRun attached) {
    run = attached;
  }

  synchronized void takeStopStep() {
    steps++;
    if (run == null) {
      interrupt.run();
    } else if (steps == 1) {
      run.stop();
    } else if (steps == 2) {
      run.cancel();
    } else {
      run.abandon();
    }
  }
}
