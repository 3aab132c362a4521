package dev.tend.engine.purge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Uid;
import dev.tend.engine.TestGraph;
import dev.tend.engine.compile.CompiledGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PathsInUseTest {
  @TempDir Path root;

  private Uid uid(String name) {
    return Uid.path(root.resolve(name));
  }

  @Test
  void theGraphsFilesAndTheLinksThatLeadToThemAreInputs() throws IOException {
    Files.createDirectories(root.resolve("d/real"));
    Files.createSymbolicLink(root.resolve("d/link"), Path.of("real"));
    PathsInUse.Snapshot inUse =
        new PathsInUse(
                List.of(),
                List.of(root.resolve("d/link/site.yaml")),
                Optional.of(root.resolve("d/deploy")))
            .resolve(_ -> false);
    assertThat(List.of("d/real/site.yaml", "d/link", "d/deploy/a.jar", "d/real/stray", "d/stray"))
        .filteredOn(name -> inUse.inputAt(uid(name), Optional.of(uid("d"))).isPresent())
        .containsExactly("d/real/site.yaml", "d/link", "d/deploy/a.jar");
  }

  @Test
  void whatIsDeclaredThroughALinkIsKnownUnderItsRealPath() throws IOException {
    Files.createSymbolicLink(root.resolve("alias"), Files.createDirectory(root.resolve("d")));
    CompiledGraph graph = new TestGraph().add("a", Map.of("path", root + "/alias/a")).compile();
    PathsInUse.Snapshot inUse =
        new PathsInUse(graph.steps(), List.of(), Optional.empty()).resolve(graph::declares);
    assertThat(inUse.isDeclaredThroughLink(uid("d/a"), Optional.empty())).isTrue();
    assertThat(inUse.isDeclaredThroughLink(uid("d/b"), Optional.empty())).isFalse();
  }
}
