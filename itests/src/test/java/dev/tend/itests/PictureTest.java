package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code graph} and {@code --graphviz}, with the real Graphviz. */
class PictureTest {
  @AutoClose private final TestSite site = new TestSite();

  @BeforeEach
  void writeAGraph() throws IOException {
    site.resources("noop: [{name: 'a \"<b>\" \\N é', notify: 'noop[z]'}, {name: z}]");
  }

  @Test
  void printsDotThatGraphvizReads() throws IOException {
    site.write("graph.dot", site.tend("graph", GRAPH).finish().succeeded().out());

    assertThat(site.shell("dot -Tplain graph.dot").lines().map(line -> line.split(" ", 2)[0]))
        .containsExactly("graph", "node", "node", "edge", "stop");
  }

  @Test
  void drawsNamesAsTheyAreWritten() throws IOException {
    assertThat(site.tend("graph", GRAPH, "--format", "svg").finish().succeeded().out())
        .contains("<svg", ">noop[a &quot;&lt;b&gt;&quot; \\N é]<", ">notify<");
  }

  @Test
  void drawsAPng() throws IOException {
    site.tend("graph", GRAPH, "--format", "png").after("exec > g.png").finish().succeeded();

    assertThat(ImageIO.read(site.path("g.png").toFile()).getWidth()).isPositive();
  }

  @Test
  void saysWhatToInstallIfGraphvizIsMissing() throws IOException {
    TendCommand launch = site.tend("graph", GRAPH, "--format", "svg").after("PATH=/nowhere");

    assertThat(launch.finish().failed().log()).contains("install the package graphviz");
  }

  @Test
  void aRunLeavesThePictureOfItsLastGraph() throws IOException {
    TendProcess tend = site.run("--graphviz", "g.dot", "--gf", "circo");
    for (int turn = 1; turn <= 5; turn++) {
      site.resources("noop: [{name: turn" + turn + "}]");
      tend.awaitLog("switched", turn);
    }

    assertThat(tend.stop().succeeded().log()).doesNotContain("warning");
    assertThat(site.path("g.dot")).content().contains("noop[turn5]");
    assertThat(site.shell("circo -Tpng g.dot | cmp - g.dot.png")).isEmpty();
  }

  @Test
  void aPictureThatCannotBeWrittenIsOnlyAWarning() throws IOException {
    assertThat(site.apply("--graphviz", "missing/g.dot").succeeded().log())
        .contains("warning: --graphviz: cannot write missing/g.dot");
  }
}
