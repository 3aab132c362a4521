package dev.tend.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tend.engine.Outcome;
import dev.tend.engine.Outcome.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a kind that keeps something in a state promises, on top of {@link KindContract}. */
public interface DriftContract extends KindContract {
  /** Spoils the resource, which is in order, as someone might behind Tend's back. */
  void drift(Sandbox sandbox) throws Exception;

  @Test
  default void aCheckFindsDriftAndLeavesIt(@TempDir Path temporary) throws Exception {
    ResourceUnderTest subject = new ResourceUnderTest(this, temporary);
    subject.apply();
    drift(subject.sandbox);
    Object drifted = state(subject.sandbox);
    Outcome found = subject.check();
    assertEquals(drifted, state(subject.sandbox), "a check changed something");
    assertTrue(found.result() == Result.CHANGED, "a check did not find the drift");
  }

  @Test
  default void driftWakesTheWatchAndIsRepaired(@TempDir Path temporary) throws Exception {
    ResourceUnderTest subject = new ResourceUnderTest(this, temporary);
    // In a run of its own, so that the echo of the first action cannot pass for the watch.
    subject.apply();
    try (BackgroundRun run = subject.startWatched()) {
      var _ = run.nextOutcome("the first check did not end");
      drift(subject.sandbox);
      run.awaitResult(Result.CHANGED, "drift did not wake the watch, or was not found");
      run.recheck();
      run.awaitResult(Result.UNCHANGED, "the repair did not converge");
    }
  }
}
