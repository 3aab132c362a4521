package dev.tend.testkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.engine.Observer;
import dev.tend.engine.embed.EmbeddedEngine;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What every GAPI promises. The tests compile its graphs, and never check or apply a resource. */
public interface GapiContract extends Contract {
  /** A new instance of the GAPI. */
  Gapi gapi();

  /** Lays out an input, and gives the arguments that name it. Called once in each test. */
  List<String> arguments(Sandbox sandbox) throws Exception;

  /** Changes the input so that it gives another graph. */
  void change(Sandbox sandbox) throws Exception;

  /** The kinds that the graph uses, besides the built-in ones on the class path. */
  default List<Resource<?>> otherKinds() {
    return List.of();
  }

  @Test
  default void signalsOnceWhenReady(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = new Sandbox(temporary, "");
    Tap tap = new Tap(gapi(), arguments(sandbox), patience());
    try (Trial trial = tap.follow(sandbox.prefix())) {
      var _ = trial.nextGraph(Tap.SILENT);
      trial.stop();
      assertEquals(1, tap.signals(), "signals while the input did not change");
    }
  }

  @Test
  default void givesAValidGraphWhenNotWatching(@TempDir Path temporary) throws Exception {
    Tap tap = new Tap(gapi(), arguments(new Sandbox(temporary, "")), patience());
    EmbeddedEngine.Builder plugins = EmbeddedEngine.builder().fromClassPath();
    otherKinds().forEach(kind -> plugins.kind(Subject.nameOf(kind), kind));
    try (EmbeddedEngine tend = tap.addTo(plugins).build()) {
      var _ =
          assertTimeoutPreemptively(
              patience(), () -> tend.engine().compile(tap.input(), new Observer() {}), Tap.SILENT);
    }
    assertEquals(1, tap.signals(), "signals while the input did not change");
  }

  @Test
  default void aChangeSignalsAgain(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = new Sandbox(temporary, "");
    Tap tap = new Tap(gapi(), arguments(sandbox), patience());
    try (Trial trial = tap.follow(sandbox.prefix())) {
      var _ = trial.nextGraph(Tap.SILENT);
      change(sandbox);
      tap.awaitAnotherGraph();
    }
  }

  /** A second opening stays open. Once that has seen a change, a leaked watch has seen it too. */
  @Test
  default void stopsOnClose(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = new Sandbox(temporary, "");
    List<String> arguments = arguments(sandbox);
    Tap closed = new Tap(gapi(), arguments, patience());
    Tap open = new Tap(gapi(), arguments, patience());
    try (Trial first = closed.follow(sandbox.prefix())) {
      var _ = first.nextGraph(Tap.SILENT);
      first.stop();
      closed.awaitClose();
      int signals = closed.signals();
      try (Trial second = open.follow(sandbox.prefix())) {
        var _ = second.nextGraph(Tap.SILENT);
        change(sandbox);
        open.awaitAnotherGraph();
      }
      assertEquals(signals, closed.signals(), "it still signals after close");
    }
  }
}
