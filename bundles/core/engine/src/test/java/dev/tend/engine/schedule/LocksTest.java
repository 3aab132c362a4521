package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Cause;
import dev.tend.engine.Sketch;
import dev.tend.engine.Status;
import dev.tend.engine.world.Claim;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocksTest {
  private final Script script = new Script();
  private final Sketch sketch = new Sketch();

  private Sketch locked(String name, String... locks) {
    return sketch.add(name, Map.of(), Map.of("lock", List.of(locks)));
  }

  @Test
  void aResourceThatIsInOrderAsksForNoLock() {
    script.load(locked("a", "x"));
    script.inOrder("a");
    assertThat(script.locks).isEmpty();
  }

  @Test
  void aChangeWaitsForTheLockIsCheckedAgainAndKeepsItForTheHealthCheck() {
    locked("config", "roll:1").add("service");
    script.load(
        locked("health", "roll:1").notifies("config", "service").notifies("service", "health"));
    script.inOrder("config", "service", "health");
    script.event("config");
    script.finds("config", Script.CHANGE);
    assertThat(script.actions).isEmpty();
    assertThat(script.scheduler.isIdle()).isFalse();
    script.lockIs("roll", Claim.State.HELD);
    assertThat(script.jobs.get("config").cause()).isEqualTo(Cause.EVENT);
    script.changes("config");
    script.changes("service");
    assertThat(script.locks).containsKey("roll");
    script.changes("health");
    assertThat(script.locks).isEmpty();
  }

  @Test
  void aFailureKeepsTheLockUntilItIsTakenAwayAndDoesNotAskAgain() {
    script.load(locked("a", "x"));
    script.finds("a", Script.CHANGE);
    script.lockIs("x", Claim.State.HELD);
    script.finds("a", Script.CHANGE);
    script.fails("a");
    assertThat(script.locks).containsKey("x");
    script.lockIs("x", Claim.State.LOST);
    assertThat(script.locks).isEmpty();
    assertThat(script.state("a")).isEqualTo(Status.State.FAILED);
  }

  @Test
  void noActionStartsWhileTheWorldCannotConfirmTheLock() {
    script.load(locked("a", "x"));
    script.finds("a", Script.CHANGE);
    script.lockIs("x", Claim.State.HELD);
    script.lockIs("x", Claim.State.WAITING);
    script.finds("a", Script.CHANGE);
    assertThat(script.actions).isEmpty();
    assertThat(script.entry("a").outcome().reason()).isEqualTo("it waits for the lock x");
  }

  @Test
  void locksThatAreHeldTogetherAreTakenInOrderAndOthersIndependently() {
    locked("one", "a");
    locked("two", "b");
    locked("apart", "c");
    script.load(locked("both", "b", "a").edge("one", "both").edge("two", "both"));
    script.finds("two", Script.CHANGE);
    script.finds("apart", Script.CHANGE);
    assertThat(script.locks).containsOnlyKeys("a", "c");
    script.lockIs("a", Claim.State.HELD);
    assertThat(script.locks).containsOnlyKeys("a", "b", "c");
  }

  @Test
  void aLockHasOneSize() {
    locked("one", "a:1");
    assertThat(locked("two", "a:2").problems())
        .singleElement()
        .asString()
        .contains("give it one size");
  }
}
