package dev.tend.itests.felix;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.control.spi.ShellInterpreter;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** An operator moves a run to a dropped GAPI, through Gogo. */
@Isolated("Gogo replaces System.out")
class GapiSwitchTest {
  @AutoClose private final FelixRun tend = new FelixRun();
  private final TestSite site = tend.site;
  private ShellInterpreter gogo;

  @Test
  void aSwitchKeepsWhatIsEqualAndOneThatFailsChangesNothing() throws Exception {
    site.write("same", "1");
    site.resources("stamp:\n- {name: same, path: $DIR/same}");
    site.write("good.list", "stamp same path=$DIR/same\nfile $DIR/edition content=EDITION");
    site.write("bad.list", "stamp same pth=$DIR/same");
    tend.deploy("stamp.jar", PluginJar.kind("1"));
    tend.run(TestSite.GRAPH);
    gogo = tend.shell();
    assertThat(shell("gapi:switch listing good.list", 1)).contains("\"listing\" is not installed");

    tend.deploy("listing.jar", PluginJar.gapi("1").header("Bundle-Name", "dropped"));
    await().untilAsserted(() -> assertThat(shell("gapi:list", 0)).contains("listing"));
    assertThat(shell("lb", 0)).contains("dropped");
    assertThat(shell("gapi:switch listing bad.list", 1)).contains("has no field \"pth\"");
    assertThat(tend.status().gapi()).isEqualTo("yaml");

    shell("gapi:switch listing good.list", 0);
    site.awaitContent("edition", "1");
    assertThat(shell("gapi:current", 0)).startsWith("listing ");
    tend.deploy("listing.jar", PluginJar.gapi("2"));
    site.awaitContent("edition", "2");

    shell("gapi:switch yaml graph.yaml", 0);
    tend.awaitLog("closed by 2");
    tend.delete("listing.jar");
    tend.awaitBundles(1);
    await().until(() -> tend.status().healthy());
    assertThat(tend.log.with("stamp[same]")).hasSize(1);
  }

  private String shell(String line, int status) throws InterruptedException {
    return tend.command(gogo, line, status);
  }
}
