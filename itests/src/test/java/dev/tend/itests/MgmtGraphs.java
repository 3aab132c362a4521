package dev.tend.itests;

import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs one of mgmt's graphs in a site, with /tmp/ rewritten and its sleeps shortened. */
final class MgmtGraphs {
  private static final String FOLDER = System.getProperty("tend.mgmtGraphs", "");

  /** Stands in for sleep. It logs how many naps overlap, and takes a fraction of the time. */
  private static final String NAP = "echo + >> $DIR/naps; /bin/sleep 0.2; echo - >> $DIR/naps";

  private MgmtGraphs() {}

  interface Scenario {
    void play(TestSite site) throws IOException;
  }

  static DynamicTest graph(String name, String behaviour, Scenario scenario) {
    return dynamicTest(
        name + " " + behaviour,
        () -> {
          try (TestSite site = new TestSite()) {
            site.shell("mkdir mgmt");
            site.script("bin/sleep", NAP);
            load(site, name);
            scenario.play(site);
          }
        });
  }

  static void load(TestSite site, String name) throws IOException {
    String text = Files.readString(Path.of(FOLDER, name + ".yaml"));
    site.write(GRAPH, text.replace("/tmp/", "$DIR/").replace("delay: 1000", "delay: 10"));
  }

  static Stream<DynamicTest> ifGiven(DynamicTest... tests) {
    return FOLDER.isEmpty() ? Stream.empty() : Stream.of(tests);
  }

  static TendCommand run(TestSite site, String... flags) {
    return site.tend("run", "--yaml", GRAPH, "--no-pgp").with(flags).after("PATH=$DIR/bin:$PATH");
  }

  static TendResult converge(TestSite site, String... flags) throws IOException {
    return run(site, "--converged-timeout=0", "--json").with(flags).finish();
  }
}
