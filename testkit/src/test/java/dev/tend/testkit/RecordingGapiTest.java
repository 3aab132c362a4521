package dev.tend.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.Graph;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingGapiTest {
  @Test
  void countsTheSignalsOfAWatchThatTheContextMade(@TempDir Path folder) throws Exception {
    Path input = folder.resolve("input");
    Gapi gapi =
        context -> {
          try {
            var _ = context.watch(input, Scope.ENTRY);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          context.signal();
          return () -> new Graph(Files.exists(input) ? "with" : "without", List.of(), List.of());
        };
    RecordingGapi recorder = new RecordingGapi(gapi, List.of(), Duration.ofSeconds(30));

    try (BackgroundRun run = recorder.follow(folder.resolve("prefix"))) {
      run.awaitGraph();
      Files.createDirectory(input);
      recorder.awaitAnotherGraph();
    }

    assertThat(recorder.signals()).isGreaterThan(1);
  }
}
