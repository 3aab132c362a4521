package dev.tend.itests.world;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** A reboot command that succeeds while the machine is still up, with real systemd. */
@OnTestHost
class RebootTest {
  private static final String KEPT = "lock l: kept until Tend is back";
  private static final String[] CLUSTER = {"--world", "etcd"};

  private static String applyUnderLock(TestSite site, String command) throws IOException {
    site.resources(
        """
        exec:
        - {name: reboot, cmd: "%s", shell: /bin/sh, notify: "exec[health]", meta: {lock: l}}
        - {name: health, cmd: "true", refreshonly: true, meta: {lock: l}}
        """
            .formatted(command));
    return site.apply(CLUSTER).succeeded().log();
  }

  @Test
  void theLockStaysWhileARebootIsScheduledDelayedOrUnderWay() throws IOException {
    try (TestHost host = TestHost.boot("base", EtcdServer.boundIntoTestHost());
        TestSite site = host.site()) {
      site.shell(
          """
          echo InhibitDelayMaxSec=600 >> /etc/systemd/logind.conf
          systemctl unmask systemd-logind
          systemctl start systemd-logind
          """);
      assertThat(applyUnderLock(site, "shutdown -r +60")).contains(KEPT);
      assertThat(applyUnderLock(site, "shutdown -c")).contains("lock l: released");

      // A program that delays the shutdown keeps logind from telling systemd of it.
      site.shell("systemd-run systemd-inhibit --what=shutdown --mode=delay --who=slow sleep 600");
      site.awaitShell("systemd-inhibit --list | grep -c slow", "1");
      assertThat(applyUnderLock(site, "systemctl reboot")).contains(KEPT);

      site.shell(
          """
          systemctl mask --now systemd-logind
          systemd-run -p 'ExecStop=/bin/sleep 600' -p TimeoutStopSec=600 sleep 600
          """);
      assertThat(applyUnderLock(site, "systemctl --no-block start reboot.target")).contains(KEPT);
    }
  }
}
