package dev.tend.engine.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Edge;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PreferredOrderTest {
  private final ScriptedScheduler script = new ScriptedScheduler();

  private static TestGraph preferring(TestGraph testGraph, String... names) {
    for (int i = 1; i < names.length; i++) {
      testGraph.edge(names[i - 1], names[i], Edge.Type.PREFER);
    }
    return testGraph;
  }

  @Test
  void theFirstPassKeepsTheOrderAndRepairsDoNot() {
    script.load(preferring(new TestGraph().add("c", "b", "a"), "a", "b", "c"));
    assertThat(script.running()).containsExactly("a");
    script.changes("a");
    assertThat(script.running()).containsExactly("b");

    script.event("a");
    script.inOrder("b");
    assertThat(script.running()).containsExactly("a", "c");
    script.event("b");
    assertThat(script.running()).containsExactly("a", "c", "b");
  }

  @Test
  void aFailureHoldsUpOnlyItsDependants() {
    script.load(
        preferring(new TestGraph().add("a", "b", "c", "d").edge("a", "c"), "a", "b", "c", "d"));
    script.fails("a");
    assertThat(script.running()).containsExactly("b");
    script.inOrder("b", "d");
    assertThat(script.state("c")).isEqualTo(Status.State.BLOCKED);

    script.event("a");
    script.inOrder("a", "c");
    assertThat(script.scheduler.settledCount()).isEqualTo(4);
  }

  @Test
  void whatChangesInANewGraphKeepsTheOrderThroughWhatDoesNot() {
    script.load(preferring(new TestGraph().add("b"), "b"));
    script.inOrder("b");

    script.load(preferring(new TestGraph().add("c", "b", "a"), "a", "b", "c"));

    assertThat(script.running()).containsExactly("a");
    script.inOrder("a");
    assertThat(script.running()).containsExactly("c");
  }

  @Test
  void whatCannotBeJudgedAfterAChangeThatNoopHoldsBackIsUnknown() {
    script.load(
        preferring(
            new TestGraph().add("a", Map.of(), Map.of("noop", true)).add("b", "c"), "a", "b", "c"));
    script.finds("a", ScriptedScheduler.CHANGE);
    script.inOrder("b");
    script.finds("c", Finding.unknown("not there"));
    assertThat(script.entry("c").outcome().result()).isEqualTo(Outcome.Result.UNKNOWN);
  }

  @Test
  void noPreferenceHoweverContradictoryKeepsAResourceFromItsTurn() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      TestGraph testGraph = new TestGraph().add("0", "1", "2", "3", "4", "5");
      for (int i = 0; i < 5; i++) {
        int from = random.nextInt(5);
        testGraph.edge(from + "", random.nextInt(from + 1, 6) + "");
        testGraph.edge(random.nextInt(6) + "", random.nextInt(6) + "", Edge.Type.PREFER);
      }
      ScriptedScheduler run = new ScriptedScheduler();
      run.load(testGraph);
      while (!run.running().isEmpty()) {
        String name = List.copyOf(run.running()).get(random.nextInt(run.running().size()));
        if (random.nextInt(4) == 0) {
          run.fails(name);
        } else {
          run.inOrder(name);
        }
      }
      assertThat(run.scheduler.statusSince(Long.MIN_VALUE))
          .as("seed %d", seed)
          .noneMatch(entry -> entry.state() == Status.State.PENDING);
    }
  }
}
