package dev.tend.cli.report;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.control.output.Console;
import dev.tend.control.output.Console.Severity;
import dev.tend.control.output.OutputLine;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.control.view.OutcomeText;
import dev.tend.control.view.StatusText;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;

/** Tells the user what the engine is doing. */
public final class RunReporter implements Observer {
  private static final int BAR = 20;
  private static final int MOST_SKIPPED_LINES = 20;

  /**
   * How to tell it.
   *
   * @param stays changes are a running log, not the results of one pass
   * @param json standard output is kept for something else
   */
  public record Style(boolean stays, boolean json, boolean verbose) {}

  private final Console console;
  private final Style style;
  private final GraphPictureWriter pictures;
  private boolean loaded;
  private String lastRefusal = "";

  public RunReporter(Console console, Style style, GraphPictureWriter pictures) {
    this.console = console;
    this.style = style;
    this.pictures = pictures;
  }

  /** Tells only the log, for a run that has no graph. */
  public static Observer ofLog(Console console, boolean verbose) {
    Observer narrator = ofPlanning(console, verbose);
    return new Observer() {
      @Override
      public void log(Level level, String origin, String message) {
        narrator.log(level, origin, message);
      }
    };
  }

  /** Tells only the log and the progress, since a plan shows its findings at the end. */
  public static Observer ofPlanning(Console console, boolean verbose) {
    RunReporter reporter =
        new RunReporter(
            console,
            new Style(false, true, verbose),
            new GraphPictureWriter(Optional.empty(), "", console));
    return new Observer() {
      @Override
      public void log(Level level, String origin, String message) {
        reporter.log(level, origin, message);
      }

      @Override
      public void retrying(Outcome failure, Duration delay) {
        reporter.retrying(failure, delay);
      }

      @Override
      public void progress(int done, int running, int total) {
        reporter.progress(done, running, total);
      }

      @Override
      public void converged(Status status) {
        reporter.converged(status);
      }
    };
  }

  @Override
  public void log(Level level, String origin, String message) {
    if (level != Level.DEBUG || style.verbose) {
      boolean warns = level == Level.WARN;
      String head = (warns ? "warning: " : "") + (origin.isEmpty() ? "" : origin + ": ");
      List<String> lines = message.lines().toList();
      for (int i = 0; i < Math.max(1, lines.size()); i++) {
        String line = lines.isEmpty() ? "" : lines.get(i);
        Severity severity =
            warns ? Severity.WARNING : level == Level.DEBUG ? Severity.DEBUG : Severity.PLAIN;
        console.print(
            new OutputLine(
                OutputLine.Channel.LOG, severity, "", origin, (i == 0 ? head : "  | ") + line));
      }
    }
  }

  @Override
  public void switched(Outline graph) {
    if (style.stays || style.verbose) {
      console.log((loaded ? "switched to " : "loaded ") + OutcomeCounts.describe(graph));
    }
    loaded = true;
    pictures.draw(graph);
  }

  @Override
  public void rejected(List<Problem> problems) {
    console.problems(problems);
    lastRefusal = String.valueOf(new InvalidGraphException(problems).getMessage());
    console.log(Severity.WARNING, "the new graph was refused; the last good one stays in force");
  }

  @Override
  public void finished(Outcome outcome) {
    switch (outcome.result()) {
      case FAILED -> failure(Severity.BAD, outcome, "");
      case CHANGED -> tell(outcome.noop() ? Severity.WARNING : Severity.GOOD, outcome);
      case UNKNOWN, SKIPPED -> tell(Severity.WARNING, outcome);
      case UNCHANGED -> {
        if (outcome.spared()) {
          print(
              OutputLine.Channel.LOG,
              Severity.WARNING,
              outcome,
              "warning: " + OutcomeText.of(outcome));
        } else if (style.verbose) {
          print(OutputLine.Channel.LOG, Severity.DEBUG, outcome, OutcomeText.of(outcome));
        }
      }
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    failure(
        Severity.WARNING,
        failure,
        "; trying again" + (delay.isZero() ? "" : " in " + delay.toMillis() + " ms"));
  }

  private void failure(Severity severity, Outcome outcome, String ending) {
    print(OutputLine.Channel.LOG, severity, outcome, OutcomeText.of(outcome) + ending);
    outcome
        .detail()
        .lines()
        .forEach(line -> print(OutputLine.Channel.LOG, Severity.PLAIN, outcome, "  | " + line));
  }

  @Override
  public void progress(int done, int running, int total) {
    if (console.showsProgress() && total > 0) {
      int filled = (int) ((long) BAR * done / total);
      String bar = "#".repeat(filled) + "-".repeat(BAR - filled);
      console.progress("[" + bar + "] " + done + " of " + total + ", " + running + " running");
    }
  }

  @Override
  public void converged(Status status) {
    console.progress("");
    if (style.stays) {
      listSkipped(status);
      Severity severity =
          status.healthy() ? Severity.GOOD : status.succeeded() ? Severity.WARNING : Severity.BAD;
      console.log(severity, "converged: " + OutcomeCounts.of(status) + "; watching");
    }
  }

  /** Prints the summary of a run that has ended. */
  public void conclude(Status status) {
    tellTroubles(status);
    String state = status.converged() ? "" : "stopped before converging: ";
    console.summary(
        status.succeeded() ? Severity.PLAIN : Severity.BAD,
        state + OutcomeCounts.of(status),
        !style.json);
  }

  public void tellTroubles(Status status) {
    console.progress("");
    String error = status.error().orElse("");
    if (!error.isEmpty() && error.equals(lastRefusal)) {
      console.error("the last edit to the graph was refused, and never applied");
    } else {
      error.lines().forEach(console::error);
    }
    if (!style.stays) {
      listSkipped(status);
    }
    for (String line : StatusText.of(status.world())) {
      console.log(Severity.WARNING, line);
    }
    status
        .held()
        .ifPresent(
            held -> StatusText.of(held, "tend apply --approve-removals").forEach(console::error));
  }

  private void listSkipped(Status status) {
    int count = 0;
    for (Status.Entry resource : status.resources()) {
      if (resource.outcome().result() == Outcome.Result.SKIPPED
          && (++count <= MOST_SKIPPED_LINES || style.verbose)) {
        console.log(Severity.WARNING, OutcomeText.of(resource.outcome()));
      }
    }
    if (count > MOST_SKIPPED_LINES && !style.verbose) {
      console.log(
          Severity.WARNING,
          (count - MOST_SKIPPED_LINES) + " more were skipped; --verbose lists them");
    }
  }

  private void tell(Severity severity, Outcome outcome) {
    print(
        style.stays || style.json ? OutputLine.Channel.LOG : OutputLine.Channel.RESULT,
        severity,
        outcome,
        OutcomeText.of(outcome));
  }

  private void print(OutputLine.Channel channel, Severity severity, Outcome about, String text) {
    console.print(new OutputLine(channel, severity, "", about.id().toString(), text));
  }
}
