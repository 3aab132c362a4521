package dev.tend.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Finding;
import dev.tend.engine.Control;
import dev.tend.engine.Sketch;
import dev.tend.engine.Status;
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
class RebindingTest {
  @AutoClose private final Stage stage = new Stage();
  private final List<String> seen = new CopyOnWriteArrayList<>();
  @TempDir Path prefix;

  private Scripted kindThatNotes(String version) {
    Scripted kind = new Scripted();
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
    stage.sketch.add("plug[p]", "p");
    stage.shelf.kinds.put("thing", kindThatNotes("bystander"));
    stage.start(prefix);
    assertThat(stage.settled("plug[p]").state()).isEqualTo(Status.State.MISSING_KIND);
    for (String version : List.of("one", "two")) {
      stage.shelf.kinds.put("plug", kindThatNotes(version));
      stage.shelf.announce().get();
      assertThat(stage.settled("plug[p]").state()).isEqualTo(Status.State.OK);
    }
    stage.shelf.kinds.remove("plug");
    stage.shelf.announce().get();
    assertThat(stage.settled("plug[p]").state()).isEqualTo(Status.State.MISSING_KIND);
    assertThat(seen).containsExactly("bystander START", "one START", "two RECHECK");
  }

  @Test
  void oldCodeIsInUseUntilItsActionEnds() throws Exception {
    CountDownLatch acting = new CountDownLatch(1);
    CountDownLatch finish = new CountDownLatch(1);
    stage.sketch.add("p");
    stage.kind.checks.put(
        "p",
        (_, _) ->
            Stage.change(() -> {
              acting.countDown();
              finish.await();
            }));
    Control control = stage.start(prefix);
    acting.await();
    stage.shelf.kinds.put("thing", kindThatNotes("new"));
    CompletableFuture<?> released = stage.shelf.announce();
    assertThat(control.status().converged()).isFalse();
    assertThat(released).isNotDone();
    assertThat(seen).isEmpty();
    finish.countDown();
    released.get();
    stage.settled("p");
    assertThat(seen).containsExactly("new RECHECK");
  }

  @Test
  void theGraphStaysWhileItsGapiIsGoneAndFollowsTheNextOne() throws Exception {
    stage.sketch.add("a");
    Control control = stage.start(prefix);
    stage.settled("a");
    stage.shelf.gapis.remove("test");
    stage.shelf.announce().get();
    assertThat(control.awaitConverged().error().orElseThrow()).contains("is not installed");
    assertThat(stage.settled("a").state()).isEqualTo(Status.State.OK);
    stage.shelf.gapis.put("test", Stage.gapiOf(new Sketch().add("b")));
    stage.shelf.announce().get();
    assertThat(stage.settled("b").state()).isEqualTo(Status.State.OK);
    assertThat(control.status().healthy()).isTrue();
  }

  @Test
  void checksThatSpinOnEveryProcessorDoNotStopTheOthers() throws Exception {
    int spinners = Runtime.getRuntime().availableProcessors();
    CountDownLatch spinning = new CountDownLatch(spinners);
    AtomicBoolean released = new AtomicBoolean();
    for (int i = 0; i < spinners; i++) {
      stage.sketch.add("spin" + i);
      stage.kind.checks.put(
          "spin" + i,
          (_, _) -> {
            spinning.countDown();
            while (!released.get()) {
              Thread.onSpinWait();
            }
            return Finding.inOrder();
          });
    }
    stage.sketch.add("last");
    stage.kind.checks.put(
        "last",
        (_, _) -> {
          spinning.await();
          return Stage.change(() -> released.set(true));
        });
    try {
      assertThat(stage.start(prefix).awaitConverged().healthy()).isTrue();
    } finally {
      released.set(true);
    }
  }
}
