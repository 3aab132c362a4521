package dev.tend.cli.show;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.cli.show.Console.Tone;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Level;

/** Tells the user what the engine is doing. */
public final class Narrator implements Observer {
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
  private final Pictures pictures;
  private boolean loaded;
  private String lastRefusal = "";

  public Narrator(Console console, Style style, Pictures pictures) {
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
    Narrator narrator =
        new Narrator(
            console, new Style(false, true, verbose), new Pictures(Optional.empty(), "", console));
    return new Observer() {
      @Override
      public void log(Level level, String origin, String message) {
        narrator.log(level, origin, message);
      }

      @Override
      public void retrying(Outcome failure, Duration delay) {
        narrator.retrying(failure, delay);
      }

      @Override
      public void progress(int done, int running, int total) {
        narrator.progress(done, running, total);
      }

      @Override
      public void converged(Status status) {
        narrator.converged(status);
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
        Tone tone = warns ? Tone.WARNING : level == Level.DEBUG ? Tone.DEBUG : Tone.PLAIN;
        console.print(new Line(Line.Use.LOG, tone, "", origin, (i == 0 ? head : "  | ") + line));
      }
    }
  }

  @Override
  public void switched(Outline graph) {
    if (style.stays || style.verbose) {
      console.log((loaded ? "switched to " : "loaded ") + Tally.describe(graph));
    }
    loaded = true;
    pictures.draw(graph);
  }

  @Override
  public void rejected(List<Problem> problems) {
    console.problems(problems);
    lastRefusal = String.valueOf(new InvalidGraphException(problems).getMessage());
    console.log(Tone.WARNING, "the new graph was refused; the last good one stays in force");
  }

  @Override
  public void finished(Outcome outcome) {
    switch (outcome.result()) {
      case FAILED -> failure(Tone.BAD, outcome, "");
      case CHANGED -> tell(outcome.noop() ? Tone.WARNING : Tone.GOOD, outcome);
      case UNKNOWN, SKIPPED -> tell(Tone.WARNING, outcome);
      case UNCHANGED -> {
        if (outcome.spared()) {
          print(Line.Use.LOG, Tone.WARNING, outcome, "warning: " + Wording.of(outcome));
        } else if (style.verbose) {
          print(Line.Use.LOG, Tone.DEBUG, outcome, Wording.of(outcome));
        }
      }
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    failure(
        Tone.WARNING,
        failure,
        "; trying again" + (delay.isZero() ? "" : " in " + delay.toMillis() + " ms"));
  }

  private void failure(Tone tone, Outcome outcome, String ending) {
    print(Line.Use.LOG, tone, outcome, Wording.of(outcome) + ending);
    outcome
        .detail()
        .lines()
        .forEach(line -> print(Line.Use.LOG, Tone.PLAIN, outcome, "  | " + line));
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
      Tone tone = status.healthy() ? Tone.GOOD : status.succeeded() ? Tone.WARNING : Tone.BAD;
      console.log(tone, "converged: " + Tally.of(status) + "; watching");
    }
  }

  /** Prints the summary of a run that has ended. */
  public void conclude(Status status) {
    tellTroubles(status);
    String state = status.converged() ? "" : "stopped before converging: ";
    console.conclude(
        status.succeeded() ? Tone.PLAIN : Tone.BAD, state + Tally.of(status), !style.json);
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
    for (String line : StatusPages.of(status.world())) {
      console.log(Tone.WARNING, line);
    }
    status
        .held()
        .ifPresent(
            held -> StatusPages.of(held, "tend apply --approve-removals").forEach(console::error));
  }

  private void listSkipped(Status status) {
    int count = 0;
    for (Status.Entry resource : status.resources()) {
      if (resource.outcome().result() == Outcome.Result.SKIPPED
          && (++count <= MOST_SKIPPED_LINES || style.verbose)) {
        console.log(Tone.WARNING, Wording.of(resource.outcome()));
      }
    }
    if (count > MOST_SKIPPED_LINES && !style.verbose) {
      console.log(
          Tone.WARNING, (count - MOST_SKIPPED_LINES) + " more were skipped; --verbose lists them");
    }
  }

  private void tell(Tone tone, Outcome outcome) {
    print(
        style.stays || style.json ? Line.Use.LOG : Line.Use.RESULT,
        tone,
        outcome,
        Wording.of(outcome));
  }

  private void print(Line.Use use, Tone tone, Outcome about, String text) {
    console.print(new Line(use, tone, "", about.id().toString(), text));
  }
}
