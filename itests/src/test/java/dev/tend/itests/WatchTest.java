package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Repair, when the ground moves or the kernel runs short. */
class WatchTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void repairsAFileAfterItsParentIsMovedAway() throws IOException {
    site.shell("mkdir -p a/b");
    site.resources("file: [{name: $DIR/a/b/conf, content: right}]");
    TendProcess tend = site.run();

    site.shell("mv a old; mkdir -p a/b");
    site.awaitContent("a/b/conf", "right");
    Files.writeString(site.path("old/b/conf"), "moved");
    site.overwriteAndAwaitRepair("a/b/conf");

    tend.stop().succeeded();
    assertThat(site.path("old/b/conf")).hasContent("moved");
  }

  @Test
  void namesTheInotifyLimitAndStillRepairsEveryFile() throws IOException {
    List<String> files = IntStream.range(0, 50).mapToObj(i -> "d" + i + "/conf").toList();
    StringBuilder graph = new StringBuilder("file:\n");
    for (String file : files) {
      site.write(file, "right");
      graph.append("- {name: $DIR/" + file + ", content: right}\n");
    }
    site.resources(graph.toString());
    TendProcess tend =
        site.tend("run", GRAPH)
            // Too few to reach the graph, so that its watch is refused as well as the files'.
            .confinedAfter("echo 2 > /proc/sys/user/max_inotify_watches")
            .start()
            .awaitConverged();

    for (String file : files) {
      site.write(file, "wrong");
    }
    files.forEach(file -> site.awaitContent(file, "right"));

    assertThat(tend.stop().succeeded().log())
        .containsOnlyOnce("max_user_watches")
        .doesNotContainIgnoringCase("no space");
  }

  @Test
  void aFailedFileIsMadeOnceItsParentAppears() throws IOException {
    site.resources(
        """
        file:
        - {name: inner, path: $DIR/later/conf, content: right}
        - {name: $DIR/dependant, content: too, after: "file[inner]"}
        """);
    assertThat(site.run().log()).contains("file[inner]: failed");

    site.shell("mkdir later");

    site.awaitContent("later/conf", "right");
    site.awaitContent("dependant", "too");
  }
}
