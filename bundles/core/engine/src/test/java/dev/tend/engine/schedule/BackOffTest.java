package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BackOffTest {
  private static final Finding RELOAD = ScriptedScheduler.CHANGE.always();

  private final ScriptedScheduler script = new ScriptedScheduler();

  private void failsWithAnEventDuringItsAction() {
    script.load(new TestGraph().add("a"));
    script.finds("a", RELOAD);
    script.event("a");
    script.fails("a");
  }

  @Test
  void anEventDuringAFailedRefreshDoesNotRepeatIt() {
    failsWithAnEventDuringItsAction();
    script.finds("a", RELOAD);

    assertThat(script.actions).hasSize(1);
    assertThat(script.state("a")).isEqualTo(Status.State.FAILED);
    assertThat(script.entry("a").outcome().reason()).isEqualTo("broken");
    assertThat(script.scheduler.isIdle()).isTrue();

    script.event("a");
    script.changes("a");
    assertThat(script.state("a")).isEqualTo(Status.State.OK);
  }

  @Test
  void whatSomeoneElseChangedDuringAFailedActionIsStillRepaired() {
    failsWithAnEventDuringItsAction();
    script.finds("a", Finding.change(Diff.of("text", "other", "new"), () -> {}));

    assertThat(script.actions).hasSize(2);
  }

  @Test
  void anOperatorsCheckDuringAFailedActionRepeatsIt() {
    script.load(new TestGraph().add("a"));
    script.finds("a", RELOAD);
    script.scheduler.recheck(script.jobs.get("a").step().id());
    script.event("a");
    script.fails("a");
    script.finds("a", RELOAD);

    assertThat(script.actions).hasSize(2);
  }

  @Test
  void anEventDuringAFailedRepairMayBeItsCureButCannotKeepItGoing() {
    script.load(new TestGraph().add("a"));
    for (int i = 0; i < FailedAction.MOST_TRIES_OF_A_REPAIR; i++) {
      script.finds("a", ScriptedScheduler.CHANGE);
      script.event("a");
      script.fails("a");
    }
    script.finds("a", ScriptedScheduler.CHANGE);

    assertThat(script.actions).hasSize(FailedAction.MOST_TRIES_OF_A_REPAIR);
    assertThat(script.state("a")).isEqualTo(Status.State.FAILED);
    assertThat(script.scheduler.isIdle()).isTrue();
  }

  @Test
  void failedRepairsThatKeepComingAreSlowed() {
    script.load(new TestGraph().add("a"));
    script.inOrder("a");
    for (int i = 0; i < FlapDetector.REPAIRS; i++) {
      script.event("a");
      script.finds("a", ScriptedScheduler.CHANGE);
      script.fails("a");
    }
    script.event("a");

    assertThat(script.running()).isEmpty();
  }

  @Test
  void aFightIsSlowedMoreAndMoreThoughNothingIsNotified() {
    startAFight();
    for (int millis : List.of(250, 500, 1000, 2000)) {
      script.event("a");
      script.pass(millis - 1);
      assertThat(script.running()).isEmpty();
      script.pass(1);
      script.changes("a");
    }
    assertThat(script.flapping).containsExactly("a");
  }

  @Test
  void occasionalRepairsAfterAFightAreNotSlowedFurther() {
    startAFight();
    for (int i = 0; i < 20; i++) {
      script.pass(5000);
      script.event("a");
      assertThat(script.running()).containsExactly("a");
      script.changes("a");
    }
  }

  private void startAFight() {
    script.load(new TestGraph().add("a"));
    script.inOrder("a");
    for (int i = 0; i < FlapDetector.REPAIRS; i++) {
      script.event("a");
      script.changes("a");
    }
  }

  @Test
  void aLimitHoldsWhenTheFieldsChange() {
    Map<String, ?> limit = Map.of("limit", 1, "burst", 1);
    script.load(new TestGraph().add("a", Map.of("text", "one"), limit));
    script.changes("a");

    script.load(new TestGraph().add("a", Map.of("text", "two"), limit));
    script.pass(999);
    assertThat(script.running()).isEmpty();
    script.pass(1);
    assertThat(script.running()).containsExactly("a");
  }
}
