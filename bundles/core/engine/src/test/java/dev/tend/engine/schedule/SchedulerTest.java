package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Cause;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import dev.tend.engine.ThingKind;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private final ScriptedScheduler script = new ScriptedScheduler();
  private final TestGraph testGraph = new TestGraph();

  @Test
  void aFailureBlocksItsDependantsAloneUntilItIsMended() {
    script.load(testGraph.add("a", "b", "free").edge("a", "b"));
    assertThat(script.running()).containsExactlyInAnyOrder("a", "free");
    script.fails("a");
    script.inOrder("free");
    assertThat(script.state("b")).isEqualTo(Status.State.BLOCKED);
    assertThat(script.scheduler.isIdle()).isTrue();
    script.event("a");
    script.inOrder("a");
    assertThat(script.running()).containsExactly("b");
  }

  @Test
  void eventsDuringACheckFoldIntoOneMore() {
    script.load(testGraph.add("a"));
    script.event("a");
    script.event("a");
    script.inOrder("a", "a");
    assertThat(script.running()).isEmpty();
  }

  @Test
  void aRepairDoesNotRecheckPlainDependants() {
    script.load(testGraph.add("a", "b").edge("a", "b"));
    script.inOrder("a", "b");
    script.event("a");
    script.changes("a");
    assertThat(script.running()).isEmpty();
  }

  @Test
  void severalChangesGiveOneRefreshWhichTravelsOnlyThroughAChange() {
    script.load(
        testGraph
            .add("a", "b", "service", "next")
            .notifies("a", "service")
            .notifies("b", "service")
            .notifies("service", "next"));
    script.changes("a");
    script.changes("b");
    assertThat(script.jobs.get("service").cause()).isEqualTo(Cause.REFRESH);
    assertThat(script.ledger).containsExactly("service");
    script.inOrder("service");
    assertThat(script.ledger).isEmpty();
    assertThat(script.running()).containsExactly("next");
    assertThat(script.jobs.get("next").cause()).isEqualTo(Cause.START);
  }

  @Test
  void aChangedOutputWakesItsReadersAndAnEqualOneDoesNot() {
    Value.Reference result = TestGraph.output("maker", "result");
    script.load(testGraph.add("maker").add("reader", Map.of("text", result)));
    for (String output : List.of("one", "two")) {
      script.finds("maker", ScriptedScheduler.CHANGE);
      script.acted("maker", Map.of("result", Value.of(output)));
      assertThat(script.jobs.get("reader").inputs()).isEqualTo(Map.of(result, Value.of(output)));
      script.inOrder("reader");
      script.event("maker");
    }
    script.finds("maker", ScriptedScheduler.CHANGE);
    script.acted("maker", Map.of("result", Value.of("two")));
    assertThat(script.running()).isEmpty();
  }

  @Test
  void aSwitchChecksOnlyWhatChangedAndWaitsOnlyForItsAction() {
    script.load(testGraph.add("same", "edited", "gone"));
    script.inOrder("same", "gone");
    script.finds("edited", ScriptedScheduler.CHANGE);
    WatchHandle kept = script.watches.get("same");
    script.load(new TestGraph().add("same", "new").add("edited", Map.of("text", "2")));
    assertThat(script.running()).containsExactly("edited", "new");
    assertThat(script.cancelled).isEmpty();
    assertThat(script.watches).containsEntry("same", kept).doesNotContainKey("gone");
    script.acted("edited", Map.of());
    assertThat(script.jobs.get("edited").step().declared().fields().get("text"))
        .contains(Value.of("2"));
  }

  @Test
  void aResourceWithoutItsKindWaitsAndBlocksItsDependants() {
    script.load(testGraph.add("later[a]", "b").edge("later[a]", "b"));
    assertThat(script.state("a")).isEqualTo(Status.State.MISSING_KIND);
    assertThat(script.state("b")).isEqualTo(Status.State.BLOCKED);
    script.load(testGraph.kind("later", new ThingKind()));
    assertThat(script.running()).containsExactly("a");
  }

  @Test
  void stoppingLetsActionsFinishAndStartsNothing() {
    script.load(testGraph.add("acting", "looking", "later").edge("acting", "later"));
    script.finds("acting", ScriptedScheduler.CHANGE);
    script.scheduler.stop();
    assertThat(script.cancelled).containsExactly("looking");
    script.finds("looking", ScriptedScheduler.CHANGE);
    script.acted("acting", Map.of());
    assertThat(script.actions).containsExactly(List.of("acting"));
    assertThat(script.scheduler.isIdle()).isTrue();
  }

  @Test
  void runsAndWakesALongChainWithoutRecursion() {
    int length = 100_000;
    testGraph.add("r0");
    for (int i = 1; i < length; i++) {
      testGraph.add("r" + i).edge("r" + (i - 1), "r" + i);
    }
    script.load(testGraph);
    for (int i = 0; i < length; i++) {
      script.inOrder("r" + i);
    }
    assertThat(script.scheduler.settledCount()).isEqualTo(length);
    script.event("r0");
    script.changes("r0");
    assertThat(script.scheduler.settledCount()).isEqualTo(length);
  }
}
