package dev.tend.engine.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Cause;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Control;
import dev.tend.engine.Observer;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import dev.tend.engine.internal.InternalRun;
import dev.tend.engine.world.WorldLink;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What an operator can ask of a running engine. */
@Timeout(60)
class RunControlTest {
  private static final Optional<ResourceId> A = Optional.of(TestGraph.id("a"));

  @AutoClose private final EngineFixture fixture = new EngineFixture();
  private final AtomicBoolean drifted = new AtomicBoolean();
  private final List<Cause> causes = new CopyOnWriteArrayList<>();
  @TempDir Path prefix;

  @BeforeEach
  void declareOneResource() {
    fixture.testGraph.add("a");
    fixture.kind.checks.put(
        "a",
        (_, context) -> {
          causes.add(context.cause());
          return drifted.get() ? EngineFixture.change(() -> drifted.set(false)) : Finding.inOrder();
        });
  }

  private Control converged() throws Exception {
    Control control = fixture.start(prefix);
    assertThat(control.awaitConverged().converged()).isTrue();
    return control;
  }

  @Test
  void aCheckAndARefreshReachTheKindWithTheirCauses() throws Exception {
    Control control = converged();
    control.check(A);
    fixture.settled("a");
    control.refresh(A.get());
    fixture.settled("a");
    assertThat(causes).containsExactly(Cause.START, Cause.RECHECK, Cause.REFRESH);
  }

  @Test
  void aPauseHoldsTheChangeBackThroughARestartUntilResume() throws Exception {
    converged().pause(A, Optional.empty());
    fixture.close();
    drifted.set(true);
    Control control = converged();
    assertThat(fixture.settled("a").paused()).isTrue();
    assertThat(drifted).isTrue();
    control.resume(A);
    assertThat(fixture.settled("a").state()).isEqualTo(Status.State.OK);
    assertThat(drifted).isFalse();
    assertThat(fixture.ledger.pauses()).isEmpty();
  }

  @Test
  void aPauseWithATimeEndsByItself() throws Exception {
    Control control = converged();
    control.pause(Optional.empty(), Optional.of(Duration.ofMillis(100)));
    drifted.set(true);
    control.check(A);
    await().untilFalse(drifted);
    assertThat(control.status().pauses()).isEmpty();
  }

  @Test
  void aMisspeltResourceGetsASuggestion() throws Exception {
    Control control = converged();
    assertThatThrownBy(() -> control.explain(TestGraph.id("thng[a]")))
        .hasMessage("thng[a] is not in the graph; did you mean thing[a]?");
  }

  @Test
  void anExplanationNamesTheFailureThatBlocks() throws Exception {
    fixture.testGraph.add("bad", "middle").edge("bad", "middle").edge("middle", "a");
    fixture.kind.checks.put("bad", (_, _) -> Finding.unknown("no luck"));
    assertThat(converged().explain(A.get()).waitsFor())
        .containsExactly("thing[bad], which failed: no luck");
  }

  @Test
  void aSwitchKeepsEqualResourcesRunningAndARefusedOneChangesNothing() throws Exception {
    fixture.plugins.gapis.put(
        "cyclic", EngineFixture.gapiOf(new TestGraph().add("x").edge("x", "x")));
    fixture.plugins.gapis.put("other", EngineFixture.gapiOf(new TestGraph().add("a", "b")));
    Control control = converged();
    assertThatThrownBy(() -> control.switchTo(EngineFixture.input("cyclic")))
        .isInstanceOf(InvalidGraphException.class);
    assertThat(control.awaitConverged().healthy()).isTrue();
    assertThat(control.status().gapi()).isEqualTo("test");
    control.switchTo(EngineFixture.input("other"));
    assertThat(fixture.settled("b").state()).isEqualTo(Status.State.OK);
    assertThat(control.status().gapi()).isEqualTo("other");
    assertThat(causes).containsExactly(Cause.START);
  }

  @Test
  void aCallAfterTheEndFailsAndDoesNotWait() throws Exception {
    Control control = converged();
    fixture.close();
    assertThatThrownBy(control::status).hasMessage("Tend has stopped");
  }

  @Test
  void aWorldThatARequestOpensBeforeTheRunBeginsDoesNotKeepItFromConverging() throws Exception {
    Optional<String> none = Optional.empty();
    Map<String, Object> answers =
        Map.of(
            "state",
            new WorldLink.State(true, true, false, none, none, none),
            "keptLocks",
            Map.of(),
            "lockHolders",
            List.of());
    WorldLink link =
        (WorldLink)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {WorldLink.class},
                (_, method, _) -> answers.get(method.getName()));
    InternalRun run =
        new LocalEngine(fixture.plugins, null, _ -> fixture.ledger, _ -> link)
            .prepare(
                EngineFixture.input("test"),
                Settings.of(prefix, Settings.Mode.ONCE).withNoop(true),
                new Observer() {});

    var _ = run.control().world();

    assertThat(run.execute().converged()).isTrue();
  }
}
