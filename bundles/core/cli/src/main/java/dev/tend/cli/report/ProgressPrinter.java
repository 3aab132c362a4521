package dev.tend.cli.report;

import dev.tend.control.output.Console;
import dev.tend.control.output.Console.Severity;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import java.time.Duration;

/** Shows a pass that is under way: its retries, and on a terminal a progress bar. */
public record ProgressPrinter(Console console) implements Observer {
  private static final int BAR_WIDTH = 20;

  @Override
  public void retrying(Outcome failure, Duration delay) {
    String when = delay.isZero() ? "" : " in " + delay.toMillis() + " ms";
    RunReporter.printFailure(console, Severity.WARNING, failure, "; trying again" + when);
  }

  @Override
  public void progress(int done, int running, int total) {
    if (console.showsProgress() && total > 0) {
      int filled = (int) ((long) BAR_WIDTH * done / total);
      String bar = "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled);
      console.progress("[" + bar + "] " + done + " of " + total + ", " + running + " running");
    }
  }

  @Override
  public void converged(Status status) {
    console.progress("");
  }
}
