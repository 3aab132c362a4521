package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The example plugins and the embedding program do what the guides say. */
class ExamplesTest {
  private static final Path PLUGINS = ProjectPaths.ROOT.resolve("examples/plugins");

  @AutoClose private final TestSite site = new TestSite();

  private void deploy(String plugin) throws IOException {
    site.shell("install -D -m 644 -t deploy '" + PLUGINS.resolve(plugin) + "'/target/*.jar");
  }

  @Test
  void pruneIsShortAndKeepsTheLastFiles() throws IOException {
    Path source = PLUGINS.resolve("prune/src/main/java/dev/tend/example/prune/Prune.java");
    assertThat(Files.readAllLines(source)).hasSizeLessThan(60);
    deploy("prune");
    site.shell("mkdir dumps; cd dumps; touch 0.txt 1.sql 2.sql 3.sql");
    site.resources("prune: [{name: dumps, folder: $DIR/dumps, ending: .sql, keep: 2}]");

    TendProcess tend = site.run("--deploy-dir", "deploy");
    assertThat(site.shell("ls dumps | xargs")).isEqualTo("0.txt 2.sql 3.sql");
    site.write("dumps/4.sql", "");
    await().until(() -> site.shell("ls dumps | xargs").equals("0.txt 3.sql 4.sql"));
    tend.stop().succeeded();
  }

  @Test
  void mirrorFollowsItsSourceAndRepairsTheCopy() throws IOException {
    deploy("mirror");
    site.write("source/deep/file", "one");
    site.shell("chmod 600 source/deep/file; ln -s deep/file source/link");

    TendProcess tend =
        site.tend("run", "--gapi", "mirror", "source", "--var", "to=copy", "--deploy-dir", "deploy")
            .start()
            .awaitConverged();
    assertThat(site.path("copy/link")).isSymbolicLink().hasContent("one");
    assertThat(site.mode("copy/deep/file")).isEqualTo("600");
    site.overwriteAndAwaitRepair("copy/deep/file");
    site.write("source/new/file", "two");
    site.awaitContent("copy/new/file", "two");
    site.shell("rm -r source/deep");
    await().until(() -> !Files.exists(site.path("copy/deep")));
    site.shell("mv source gone");
    tend.awaitLog("there is no such folder");
    assertThat(site.path("copy/new/file")).hasContent("two");
  }

  @Test
  void mirrorRefusesACopyThatHoldsItsSource() throws IOException {
    deploy("mirror");
    site.shell("mkdir -p top/source; ln -s top link");

    String log =
        site.tend("apply", "--gapi", "mirror", "top/source", "--var", "to=link")
            .with("--deploy-dir", "deploy")
            .finish()
            .failed()
            .log();

    assertThat(log).contains("neither folder may lie within the other");
  }

  @Test
  void theEmbeddingProgramRunsAsTheGuideSaysAndEndsByItself() throws IOException {
    List<String> guide = Files.readAllLines(ProjectPaths.ROOT.resolve("docs/embedding.md"));
    List<String> block = guide.subList(guide.indexOf("```sh") + 1, guide.size());
    String command = String.join("\n", block.subList(0, block.indexOf("```")));
    site.script("demo", "cd '" + ProjectPaths.ROOT + "'\n" + command.replace("/tmp/", "$DIR/"));

    TendProcess program =
        site.tend().program("./demo").env("JAVA_HOME", System.getProperty("java.home")).start();
    await().until(() -> !program.isAlive() || program.out().contains("press Enter"));
    assertThat(program.out()).as(program.log()).contains("healthy: true");
    Files.delete(site.path("tend-demo/kept"));
    await().until(() -> Files.isDirectory(site.path("tend-demo/kept")));
    program.type("\n");

    assertThat(program.awaitExit().succeeded().out()).contains("stopped");
    assertThat(program.log()).isEmpty();
  }
}
