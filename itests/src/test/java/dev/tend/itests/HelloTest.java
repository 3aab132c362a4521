package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The example with which a newcomer starts. */
class HelloTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void convergesRepairsAndFollowsEdits() throws IOException {
    String example = Files.readString(ProjectPaths.ROOT.resolve("examples/hello.yaml"));
    site.write(GRAPH, example);
    TendProcess tend = site.run("--var", "folder=$DIR/hello");
    assertThat(site.path("hello/greeting")).hasContent("Hello, world!");

    site.overwriteAndAwaitRepair("hello/greeting");
    Files.delete(site.path("hello/greeting"));
    site.awaitContent("hello/greeting", "Hello, world!\n");

    site.write(GRAPH, example.replace("who: world", "who: Tend"));
    site.awaitContent("hello/greeting", "Hello, Tend!\n");
    assertThat(tend.stop().succeeded().log()).contains("The greeting is in place.");
  }
}
