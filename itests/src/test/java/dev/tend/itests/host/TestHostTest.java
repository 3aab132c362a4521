package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestHostContracts;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The fixture is what the other tests here take it for. */
@OnTestHost
class TestHostTest {
  @AutoClose private static final TestHost HOST = TestHost.bootWithJava("base");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void runsSystemdWithNoNetworkAndNoJavaOnItsPath() throws IOException {
    assertThat(
            HOST.shell("systemctl is-system-running; ls /sys/class/net; command -v java || true"))
        .isEqualTo("running\nlo");
  }

  @Test
  void whatTendChangesInsideLeavesThisMachineAlone() throws IOException {
    site.resources("file: [{name: /etc/tend-was-here, content: inside}]");
    TendProcess tend = site.run();
    site.shell("echo spoiled > /etc/tend-was-here");
    site.awaitShell("cat /etc/tend-was-here", "inside");
    tend.stop().succeeded();
    assertThat(Path.of("/etc/tend-was-here")).doesNotExist();
  }

  @Test
  void aTestThatFailsInsideFailsOutside() throws IOException {
    HOST.passes(Sound.class);
    assertThatThrownBy(() -> HOST.passes(Sound.class, Unsound.class))
        .hasMessageContaining("findsAnotherInit");
  }

  @ExtendWith(TestHostContracts.class)
  static class Sound {
    @Test
    void findsSystemd() throws IOException {
      assertThat(TestHostContracts.shell("cat /proc/1/comm")).isEqualTo("systemd");
    }
  }

  @ExtendWith(TestHostContracts.class)
  static class Unsound {
    @Test
    void findsAnotherInit() throws IOException {
      assertThat(TestHostContracts.shell("cat /proc/1/comm")).isEqualTo("runit");
    }
  }
}
