package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What a shell can hand Tend, though no file of a graph could hold it. */
class OddInputTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void fifoInPlaceOfTheGraphDoesNotHoldUpTheNextGraph() throws IOException {
    site.resources("file: [{name: $DIR/a, content: '1'}]");
    TendProcess tend = site.run();

    site.shell("mkfifo fifo; mv fifo " + GRAPH);
    tend.awaitLog("not a regular file");
    site.resources("file: [{name: $DIR/a, content: '2'}]");

    site.awaitContent("a", "2");
  }

  @Test
  void graphComesThroughAPipe() throws IOException {
    site.resources("file: [{name: $DIR/a, content: '1'}]");
    site.tend("apply", "/dev/stdin", "--gapi", "yaml")
        .after("cat " + GRAPH + " | \"$@\"; exit")
        .finish()
        .succeeded();
    assertThat(site.path("a")).hasContent("1");
  }

  @Test
  void bytesThatAreNotUtf8AreRefusedInArgumentsAndSecrets() throws IOException {
    site.resources("file: [{name: $DIR/a, content: !secret {env: PW}}]");
    String latin = "$(printf 'caf\\351')";
    assertThat(site.tend("apply", GRAPH).after("export PW=" + latin).finish().failed().log())
        .contains("PW is not UTF-8");
    assertThat(
            site.tend("apply", GRAPH)
                .after("set -- \"$@\" --var v=" + latin)
                .finish()
                .failed()
                .log())
        .contains("v is not UTF-8");
  }

  @Test
  void deletedWorkingFolderIsNamed() throws IOException {
    assertThat(
            site.tend("kinds").after("mkdir gone; cd gone; rmdir ../gone").finish().failed().log())
        .contains("working folder has been deleted")
        .doesNotContain("\tat ");
  }
}
