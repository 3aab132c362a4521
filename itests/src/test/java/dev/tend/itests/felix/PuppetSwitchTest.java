package dev.tend.itests.felix;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.control.spi.ShellInterpreter;
import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestHostContracts;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.puppet.PuppetHosts;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An operator moves a run to Puppet and back, through Gogo. Pax Exam runs where Puppet is. */
@OnTestHost
class PuppetSwitchTest {
  @Test
  void passesOnATestHost() throws IOException {
    try (TestHost host = TestHost.bootWithJava("puppet")) {
      PuppetHosts.prepare(host);
      host.passes(Inside.class);
    }
  }

  @ExtendWith(TestHostContracts.class)
  static class Inside {
    @AutoClose private final FelixRun tend = new FelixRun();
    private final TestSite site = tend.site;

    @Test
    void switchesFromYamlToPuppetAndBack() throws Exception {
      site.resources("file: [{name: $DIR/made, content: by YAML}]");
      site.write("site.pp", "file { '$DIR/made': content => \"by ${upcase('puppet')}\" }");
      tend.run(TestSite.GRAPH);
      ShellInterpreter gogo = tend.shell();

      assertThat(tend.command(gogo, "gapi:list", 0)).contains("puppet");
      assertThat(tend.command(gogo, "gapi:switch puppet none.pp", 1)).contains("no such file");
      tend.command(gogo, "gapi:switch puppet site.pp", 0);
      site.awaitContent("made", "by PUPPET");
      assertThat(tend.status().gapi()).isEqualTo("puppet");
      site.overwriteAndAwaitRepair("made");

      tend.command(gogo, "gapi:switch yaml graph.yaml", 0);
      site.awaitContent("made", "by YAML");
      await().until(() -> tend.status().healthy());
    }
  }
}
