package dev.tend.cli.command;

import dev.tend.control.output.Console;
import dev.tend.engine.internal.InternalRun;
import dev.tend.launcher.spi.StopSignals;
import java.time.Duration;

/**
 * Stops a run in three steps. Each SIGINT takes one step, and after a SIGTERM a timer takes them.
 */
final class StagedShutdown {
  private static final Duration STEP_INTERVAL = Duration.ofSeconds(15);

  private final InternalRun run;
  private final Console console;
  private int steps;
  private boolean timerStarted;

  StagedShutdown(InternalRun run, Console console) {
    this.run = run;
    this.console = console;
  }

  synchronized void onSignal(StopSignals.Type type) {
    if (type == StopSignals.Type.TERMINATE && !timerStarted) {
      timerStarted = true;
      Thread.ofPlatform().daemon().name("tend-stop").start(this::stepOnTimer);
    }
    step();
  }

  private void stepOnTimer() {
    try {
      for (int left = 2; left > 0; left--) {
        Thread.sleep(STEP_INTERVAL);
        step();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void step() {
    String next =
        timerStarted ? "in " + STEP_INTERVAL.toSeconds() + " s, Tend will " : "interrupt again to ";
    switch (++steps) {
      case 1 -> {
        run.stop();
        console.log("stopping once running actions finish; " + next + "cancel them");
      }
      case 2 -> {
        run.cancel();
        console.log("cancelling running actions; " + next + "stop at once");
      }
      default -> run.abandon();
    }
  }
}
