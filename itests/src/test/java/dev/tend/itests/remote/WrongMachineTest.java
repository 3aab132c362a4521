package dev.tend.itests.remote;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A graph that names remote hosts is not applied to this machine by a slip. */
class WrongMachineTest {
  private static final String FOR_A_HOST =
      "graph: test\nremote: ssh://web1\nresources: {file: [{name: $DIR/made}]}\n";

  @AutoClose private final TestSite site = new TestSite();

  @Test
  void itIsValidButOnlyAppliedOrPlannedWithHere() throws IOException {
    site.write(TestSite.GRAPH, FOR_A_HOST);
    site.tend("validate", TestSite.GRAPH).finish().succeeded();
    assertThat(site.apply().failed().log()).contains("graph.yaml:2:9: ", "--remote", "--here");
    assertThat(site.tend("plan", TestSite.GRAPH).finish().failed().log()).contains("--here");
    assertThat(site.path("made")).doesNotExist();

    site.tend("plan", TestSite.GRAPH, "--here", "--out", "g.plan").finish().succeeded();
    site.tend("apply", "g.plan").finish().succeeded();
    assertThat(site.path("made")).exists();
  }

  @Test
  void aRunningTendRefusesAnEditThatAddsRemote() throws IOException {
    site.resources("noop: [{name: a}]");
    TendProcess tend = site.run();
    site.write(TestSite.GRAPH, FOR_A_HOST);
    tend.awaitLog("--here");
    assertThat(site.path("made")).doesNotExist();
  }
}
