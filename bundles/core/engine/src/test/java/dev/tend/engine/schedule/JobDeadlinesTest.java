package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Finding;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JobDeadlinesTest {
  private final ScriptedScheduler script = new ScriptedScheduler();
  private final TestGraph testGraph = new TestGraph();

  @Test
  void anActionOfAWithdrawnKindGetsThirtySecondsAndIsThenLeftBehind() {
    script.load(testGraph.add("a"));
    script.finds("a", ScriptedScheduler.CHANGE);
    script.scheduler.rebind(testGraph.withoutKind("thing").compile());
    script.scheduler.retire(_ -> true);
    script.pass(29_999);
    assertThat(script.cancelled).isEmpty();
    script.pass(1);
    assertThat(script.cancelled).containsExactly("a");
    assertThat(script.scheduler.runsRetiredCode()).isTrue();
    script.pass(10_000);
    assertThat(script.scheduler.runsRetiredCode()).isFalse();
    assertThat(script.state("a")).isEqualTo(Status.State.MISSING_KIND);
  }

  @Test
  void aJobThatIgnoresItsTimeoutFailsAndGetsNoSecondThreadUntilItAnswers() {
    script.load(testGraph.add("a", Map.of(), Map.of("timeout", 100, "retry", -1)));
    Job stuck = script.jobs.get("a");
    script.pass(100);
    script.pass(10_000);
    assertThat(script.entry("a").outcome().reason()).contains("hangs");
    script.event("a");
    assertThat(script.running()).isEmpty();
    script.scheduler.checked(stuck, Finding.inOrder(), Map.of());
    script.event("a");
    assertThat(script.running()).containsExactly("a");
  }
}
