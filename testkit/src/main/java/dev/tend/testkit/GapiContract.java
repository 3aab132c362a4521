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
    RecordingGapi recorder = new RecordingGapi(gapi(), arguments(sandbox), patience());
    try (BackgroundRun run = recorder.follow(sandbox.prefix())) {
      run.awaitGraph();
      run.stop();
      assertEquals(1, recorder.signals(), "signals while the input did not change");
    }
  }

  @Test
  default void givesAValidGraphWhenNotWatching(@TempDir Path temporary) throws Exception {
    RecordingGapi recorder =
        new RecordingGapi(gapi(), arguments(new Sandbox(temporary, "")), patience());
    EmbeddedEngine.Builder plugins = EmbeddedEngine.builder().fromClassPath();
    otherKinds().forEach(kind -> plugins.kind(ResourceUnderTest.nameOf(kind), kind));
    try (EmbeddedEngine tend = recorder.addTo(plugins).build()) {
      var _ =
          assertTimeoutPreemptively(
              patience(),
              () -> tend.engine().compile(recorder.input(), new Observer() {}),
              RecordingGapi.NO_SIGNAL_MESSAGE);
    }
    assertEquals(1, recorder.signals(), "signals while the input did not change");
  }

  @Test
  default void aChangeSignalsAgain(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = new Sandbox(temporary, "");
    RecordingGapi recorder = new RecordingGapi(gapi(), arguments(sandbox), patience());
    try (BackgroundRun run = recorder.follow(sandbox.prefix())) {
      run.awaitGraph();
      change(sandbox);
      recorder.awaitAnotherGraph();
    }
  }

  /** Once a second, open instance has seen a change, a watch that was not closed has too. */
  @Test
  default void stopsOnClose(@TempDir Path temporary) throws Exception {
    Sandbox sandbox = new Sandbox(temporary, "");
    List<String> arguments = arguments(sandbox);
    RecordingGapi closed = new RecordingGapi(gapi(), arguments, patience());
    RecordingGapi open = new RecordingGapi(gapi(), arguments, patience());
    try (BackgroundRun first = closed.follow(sandbox.prefix())) {
      first.awaitGraph();
      first.stop();
      closed.awaitClose();
      int signals = closed.signals();
      try (BackgroundRun second = open.follow(sandbox.prefix())) {
        second.awaitGraph();
        change(sandbox);
        open.awaitAnotherGraph();
      }
      assertEquals(signals, closed.signals(), "it still signals after close");
    }
  }
}
