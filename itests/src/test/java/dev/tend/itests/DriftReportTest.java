package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What Tend says of a machine is true of it now. */
class DriftReportTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void underNoopAFileThatDiffersIsDriftedUntilItIsMended() throws IOException {
    site.write("motd", "wrong");
    site.resources("file: [{name: $DIR/motd, content: right}]\nexec: [{name: x, cmd: 'true'}]");
    TendProcess tend = site.run("--noop");

    TendResult status = site.tend("status", "--check", "--json").finish().failed();
    assertThat(status.json().required("healthy").asBoolean()).isFalse();
    assertThat(status.resource(site.expand("file[$DIR/motd]")).required("state").asString())
        .isEqualTo("drifted");
    assertThat(site.tend("status").finish().out()).contains("not healthy: 1 ok, 1 drifted");

    site.write("motd", "right");
    await().untilAsserted(() -> site.tend("status", "--check").finish().succeeded());
    tend.stop().succeeded();
  }

  @Test
  void driftUnderNoopIsNotHealthyButExitsWithZero() throws IOException {
    site.resources("file: [{name: $DIR/motd, content: right}]");

    for (TendResult ending :
        List.of(
            site.apply("--noop", "--json"),
            site.tend("plan", TestSite.GRAPH, "--json").finish(),
            site.start("--noop", "--json", "-t", "0").awaitExit())) {
      assertThat(ending.succeeded().json().required("healthy").asBoolean()).isFalse();
      assertThat(ending.resource(site.expand("file[$DIR/motd]")).required("state").asString())
          .isEqualTo("drifted");
    }
  }

  @Test
  void eachPassCountsOnlyItsOwnChanges() throws IOException {
    String graph = "file: [{name: $DIR/a, content: same}, {name: $DIR/b, content: %s}]";
    site.resources(graph.formatted("one"));
    TendProcess tend = site.run().awaitLog("converged: 2 changed, 0 unchanged");

    site.resources(graph.formatted("two"));
    tend.awaitLog("converged: 1 changed, 1 unchanged");

    site.resources("# A comment moves every line.\n" + graph.formatted("two"));
    tend.awaitLog("converged: 0 changed, 2 unchanged");
  }
}
