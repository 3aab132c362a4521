package dev.tend.engine.session;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Finding;
import dev.tend.engine.Control;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Kinds and GAPIs that come, go and misbehave under a running engine. */
@Timeout(60)
class PluginReplacementTest {
  @AutoClose private final EngineFixture fixture = new EngineFixture();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  @TempDir Path prefix;

  private ScriptedKind kindThatNotes(String version) {
    ScriptedKind kind = new ScriptedKind();
    kind.checks.put(
        "p",
        (_, context) -> {
          seen.add(version + " " + context.cause());
          return Finding.inOrder();
        });
    return kind;
  }

  @Test
  void resourcesFollowTheirKindAsItComesChangesAndGoes() throws Exception {
    fixture.testGraph.add("plug[p]", "p");
    fixture.plugins.kinds.put("thing", kindThatNotes("bystander"));
    fixture.start(prefix);
    assertThat(fixture.settled("plug[p]").state()).isEqualTo(Status.State.MISSING_KIND);
    for (String version : List.of("one", "two")) {
      fixture.plugins.kinds.put("plug", kindThatNotes(version));
      fixture.plugins.announce().get();
      assertThat(fixture.settled("plug[p]").state()).isEqualTo(Status.State.OK);
    }
    fixture.plugins.kinds.remove("plug");
    fixture.plugins.announce().get();
    assertThat(fixture.settled("plug[p]").state()).isEqualTo(Status.State.MISSING_KIND);
    assertThat(seen).containsExactly("bystander START", "one START", "two RECHECK");
  }

  @Test
  void oldCodeIsInUseUntilItsActionEnds() throws Exception {
    CountDownLatch acting = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    fixture.testGraph.add("p");
    fixture.kind.checks.put(
        "p",
        (_, _) ->
            EngineFixture.change(() -> {
              acting.countDown();
              finish.await();
            }));
    Control control = fixture.start(prefix);
    acting.await();
    fixture.plugins.kinds.put("thing", kindThatNotes("new"));
    CompletableFuture<?> released = fixture.plugins.announce();
    assertThat(control.status().converged()).isFalse();
    assertThat(released).isNotDone();
    assertThat(seen).isEmpty();
    finish.countDown();
    released.get();
    fixture.settled("p");
    assertThat(seen).containsExactly("new RECHECK");
  }

  @Test
  void theGraphStaysWhileItsGapiIsGoneAndFollowsTheNextOne() throws Exception {
    fixture.testGraph.add("a");
    Control control = fixture.start(prefix);
    fixture.settled("a");
    fixture.plugins.gapis.remove("test");
    fixture.plugins.announce().get();
    assertThat(control.awaitConverged().error().orElseThrow()).contains("is not installed");
    assertThat(fixture.settled("a").state()).isEqualTo(Status.State.OK);
    fixture.plugins.gapis.put("test", EngineFixture.gapiOf(new TestGraph().add("b")));
    fixture.plugins.announce().get();
    assertThat(fixture.settled("b").state()).isEqualTo(Status.State.OK);
    assertThat(control.status().healthy()).isTrue();
  }

  @Test
  void checksThatSpinOnEveryProcessorDoNotStopTheOthers() throws Exception {
    int spinners = Runtime.getRuntime().availableProcessors();
    CountDownLatch spinning = new CountDownLatch(spinners);
    AtomicBoolean released = new AtomicBoolean();
    for (int i = 0; i < spinners; i++) {
      fixture.testGraph.add("spin" + i);
      fixture.kind.checks.put(
          "spin" + i,
          (_, _) -> {
            spinning.countDown();
            while (!released.get()) {
              Thread.onSpinWait();
            }
            return Finding.inOrder();
          });
    }
    fixture.testGraph.add("last");
    fixture.kind.checks.put(
        "last",
        (_, _) -> {
          spinning.await();
          return EngineFixture.change(() -> released.set(true));
        });
    try {
      assertThat(fixture.start(prefix).awaitConverged().healthy()).isTrue();
    } finally {
      released.set(true);
    }
  }
}
