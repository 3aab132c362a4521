package dev.tend.service.remote.child;

import dev.tend.engine.internal.InternalRun;
import dev.tend.service.remote.protocol.MessageChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Stops the child's run: one step at the initiator's request, and all steps if that is lost. */
final class InitiatorWatchdog {
  /** This is the time of five heartbeats. */
  private static final int MOST_SILENT_SECONDS = 15;

  private static final Duration FINISH_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CANCEL_TIMEOUT = Duration.ofSeconds(5);

  private final MessageChannel channel;
  private final Runnable interrupt;
  private final Runnable disconnect;
  private final CountDownLatch lost = new CountDownLatch(1);

  private @Nullable InternalRun run;
  private int steps;

  InitiatorWatchdog(MessageChannel channel, Runnable interrupt, Runnable disconnect) {
    this.channel = channel;
    this.interrupt = interrupt;
    this.disconnect = disconnect;
  }

  void initiatorLost() {
    lost.countDown();
  }

  boolean isInitiatorLost() {
    return lost.getCount() == 0;
  }

  void watch() {
    try {
      while (!lost.await(1, TimeUnit.SECONDS)) {
        if (channel.countSilentSecond() > MOST_SILENT_SECONDS) {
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

  synchronized void attach(InternalRun attached) {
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
