package dev.tend.testkit;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.embed.EmbeddedEngine;
import java.time.Duration;
import java.util.Optional;
import java.util.logging.Level;

/** A run of the engine in the background, and what it reports. */
final class BackgroundRun implements AutoCloseable {
  private final EmbeddedEngine tend;
  private final Duration patience;
  private final EventQueue<Outcome> outcomes;
  private final EventQueue<Outline> graphs;
  private final Run run;
  private final Thread thread;

  /** Starts the run. */
  BackgroundRun(EmbeddedEngine.Builder plugins, Input input, Settings settings, Duration patience)
      throws Failure {
    this.patience = patience;
    tend = plugins.build();
    outcomes = new EventQueue<>(patience);
    graphs = new EventQueue<>(patience);
    run = tend.engine().prepare(input, settings, new RecordingObserver());
    thread = Thread.ofPlatform().name("tend-trial").daemon().start(this::execute);
  }

  private void execute() {
    String why = "the run ended";
    try {
      why = run.execute().error().orElse(why);
    } catch (InvalidGraphException e) {
      why = "the graph was refused: " + e.getMessage();
    } finally {
      outcomes.end(why);
      graphs.end(why);
    }
  }

  void awaitGraph() throws InterruptedException {
    var _ = graphs.await(_ -> true, RecordingGapi.NO_SIGNAL_MESSAGE);
  }

  /** The test fails if the resource did. */
  Outcome nextOutcome(String fault) throws InterruptedException {
    return requireSuccess(outcomes.await(_ -> true, fault));
  }

  void awaitResult(Outcome.Result result, String fault) throws InterruptedException {
    var _ = outcomes.await(outcome -> requireSuccess(outcome).result() == result, fault);
  }

  /** Fails the test if the resource failed. */
  static Outcome requireSuccess(Outcome outcome) {
    if (outcome.result() == Outcome.Result.FAILED) {
      throw new AssertionError(
          (outcome.id() + " failed: " + outcome.reason() + "\n" + outcome.detail()).strip());
    }
    return outcome;
  }

  void recheck() throws Failure, InterruptedException {
    run.control().check(Optional.empty());
  }

  /** Ends the run but not its machine, so a watch that a plugin forgets to close goes on. */
  void stop() {
    run.cancel();
    try {
      if (!thread.join(patience)) {
        run.abandon();
        throw new AssertionError("the plugin did not let the run stop");
      }
    } catch (InterruptedException e) {
      run.abandon();
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    try (tend) {
      stop();
    }
  }

  private final class RecordingObserver implements Observer {
    @Override
    public void log(Level level, String origin, String message) {
      // These messages include the stack trace of an exception in the plugin.
      if (level != Level.INFO) {
        System.err.println(origin.isEmpty() ? message : origin + ": " + message);
      }
    }

    @Override
    public void switched(Outline graph) {
      graphs.add(graph);
    }

    @Override
    public void finished(Outcome outcome) {
      outcomes.add(outcome);
    }
  }
}
