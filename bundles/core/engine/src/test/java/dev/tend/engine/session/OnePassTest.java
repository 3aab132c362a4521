package dev.tend.engine.session;

import static dev.tend.engine.session.EngineFixture.change;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The engine on real threads, with a kind that does as each test says. */
@Timeout(60)
class OnePassTest {
  private final ScriptedKind kind = new ScriptedKind();
  private final MemoryLedger ledger = new MemoryLedger();
  private final TestGraph testGraph = new TestGraph();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  @TempDir Path prefix;

  private Map<String, Outcome> apply() throws Exception {
    ReplaceablePlugins plugins = new ReplaceablePlugins();
    plugins.kinds.put("thing", kind);
    plugins.gapis.put("test", EngineFixture.gapiOf(testGraph));
    Settings settings = Settings.of(prefix, Settings.Mode.ONCE);
    Input input = EngineFixture.input("test");
    Status status =
        new LocalEngine(plugins, null, _ -> ledger, null)
            .prepare(input, settings, new Observer() {})
            .execute();
    return status.resources().stream()
        .collect(Collectors.toMap(entry -> entry.outcome().id().name(), Status.Entry::outcome));
  }

  @Test
  void independentActionsRunAtTheSameTime() throws Exception {
    CyclicBarrier together = new CyclicBarrier(20);
    for (int i = 0; i < together.getParties(); i++) {
      testGraph.add("r" + i);
      kind.checks.put("r" + i, (_, _) -> change(together::await));
    }
    assertThat(apply().values())
        .hasSize(20)
        .allMatch(outcome -> outcome.result() == Outcome.Result.CHANGED);
  }

  @Test
  void aBatchGetsAllReadyChangesAndOneBadItemFailsAlone() throws Exception {
    Batch<String> batch =
        items -> {
          seen.add(items.stream().sorted().toList().toString());
          return Map.of("bad", new Failure("no such package"));
        };
    for (String name : List.of("a", "b", "bad")) {
      testGraph.add(name);
      kind.checks.put(
          name, (_, _) -> change(() -> seen.add("alone")).batched("install", name, batch));
    }
    Map<String, Outcome> outcomes = apply();
    assertThat(seen).containsExactly("[a, b, bad]");
    assertThat(outcomes.get("a").result()).isEqualTo(Outcome.Result.CHANGED);
    assertThat(outcomes.get("bad").reason()).isEqualTo("no such package");
  }

  @Test
  void whateverAKindThrowsFailsThatResourceAlone() throws Exception {
    testGraph.add("error", "null", "action", "fine");
    kind.checks.put(
        "error",
        (_, _) -> {
          throw new StackOverflowError();
        });
    kind.checks.put("null", (_, _) -> null);
    kind.checks.put(
        "action",
        (_, _) ->
            change(() -> {
              throw new NoClassDefFoundError("Gone");
            }));
    Map<String, Outcome> outcomes = apply();
    assertThat(outcomes.get("error").reason()).contains("StackOverflowError");
    assertThat(outcomes.get("null").reason()).contains("check returned null");
    assertThat(outcomes.get("action").reason()).contains("NoClassDefFoundError: Gone");
    assertThat(outcomes.get("fine").result()).isEqualTo(Outcome.Result.UNCHANGED);
  }

  @Test
  void aRefreshIsRecordedBeforeItsCauseAndClearedOnceDelivered() throws Exception {
    testGraph.add("config", "service").notifies("config", "service");
    kind.checks.put("config", (_, _) -> change(() -> seen.add(ledger.owed.toString())));
    apply();
    assertThat(seen).containsExactly("[thing[service]]");
    assertThat(ledger.owed).isEmpty();
  }

  @Test
  void nothingChangesIfItsRefreshCannotBeRecorded() throws Exception {
    ledger.full = true;
    testGraph.add("config", "service").notifies("config", "service");
    kind.checks.put("config", (_, _) -> change(() -> seen.add("acted")));
    assertThat(apply().get("config").reason()).contains("nothing was changed", "the disk is full");
    assertThat(seen).isEmpty();
  }

  @Test
  void anOutputThatNoCheckCanObserveComesFromTheLedgerInALaterRun() throws Exception {
    testGraph.add("maker").add("reader", Map.of("text", TestGraph.output("maker", "result")));
    kind.checks.put(
        "maker", (_, context) -> change(() -> context.publish("result", Bytes.utf8("made"))));
    kind.checks.put(
        "reader",
        (want, _) -> {
          seen.add(want.text().orElseThrow());
          return Finding.inOrder();
        });
    apply();
    kind.checks.remove("maker");
    apply();
    assertThat(seen).containsExactly("made", "made");
  }

  @Test
  void aResourceWithASecretShowsNeitherDiffsNorOutput() throws Exception {
    testGraph.add("a", Map.of("text", new Value.Text("hunter2", true, Place.NOWHERE)));
    kind.checks.put(
        "a",
        (_, _) ->
            Finding.change(
                Diff.of("text", "2retnuh", "hunter2"),
                () -> {
                  throw new Failure("refused hunter2", "aHVudGVyMg==");
                }));
    assertThat(apply().get("a").toString())
        .contains("refused (secret)")
        .doesNotContain("hunter2", "2retnuh", "aHVudGVyMg");
  }
}
