package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The contracts of all kinds that talk to systemd, and what is special to each but svc. */
@OnTestHost
class SystemdKindsTest {
  @AutoClose private static final TestHost HOST = TestHost.bootWithJava("base");
  @AutoClose private final TestSite site = HOST.site();

  @Test
  void theyKeepTheContracts() throws IOException {
    HOST.passes(
        SystemdContracts.SvcContract.class,
        SystemdContracts.CronContract.class,
        SystemdContracts.HostnameContract.class,
        SystemdContracts.NspawnContract.class);
  }

  @Test
  void aTimerANameAndAContainerAreKeptAndThenUndone() throws IOException {
    site.shell(
        """
        mkdir -p /run/box/up /run/box/work /var/lib/machines/box-1
        mount -t overlay none -o lowerdir=/srv/image,upperdir=/run/box/up,workdir=/run/box/work /var/lib/machines/box-1
        hostnamectl hostname --static before
        """);
    String theirs = "[Timer]\nOnCalendar=yearly\nUnit=tick.service";
    site.install("/etc/systemd/system/old.timer", theirs);
    site.write(
        TestSite.GRAPH,
        """
        graph: test
        on_remove: undo
        resources:
          cron:
          - {name: tick, trigger: OnActiveSec, time: 1ms, accuracysec: 1ms, description: 100%h sure}
          - {name: old, state: absent}
          file:
          - name: /etc/systemd/system/tick.service
            content: "[Service]\\nExecStart=sh -c 'echo tick >>$DIR/ticks'\\n"
          hostname: [{name: any, hostname: after}]
          nspawn: [{name: box-1}]
        """);
    TendProcess tend = site.run();
    site.awaitLines("ticks", 1);
    assertThat(site.shell("systemctl show -P Description tick.timer")).isEqualTo("100%h sure");
    site.shell("test ! -e /etc/systemd/system/old.timer");

    site.shell("sed -i s/sure/unsure/ /etc/systemd/system/tick.timer");
    site.shell("systemctl stop systemd-hostnamed; hostname behind-its-back");
    site.shell("machinectl poweroff box-1");
    tend.awaitLog("cron[tick]: changed").awaitLog("nspawn[box-1]: changed", 2);
    site.awaitShell("hostname", "after");
    assertThat(site.shell("machinectl show --value -p State box-1")).isEqualTo("running");
    tend.stop().succeeded();

    site.apply("--destroy").succeeded();
    assertThat(site.shell("hostname")).isEqualTo("before");
    assertThat(site.shell("machinectl list --no-legend; ls /etc/systemd/system/*"))
        .doesNotContain("box-1", "tick");
    assertThat(site.shell("cat /etc/systemd/system/old.timer")).isEqualTo(theirs);
  }

  @Test
  void aChangedTimeRunsNothingEarlyAndATimerThatCountsFromItsLastRunHasAFirst() throws IOException {
    for (String name : List.of("daily", "boot", "often")) {
      site.install(
          "/etc/systemd/system/" + name + ".service",
          "[Service]\nType=oneshot\nExecStart=sh -c 'echo ran >>$DIR/" + name + "'\n");
    }
    String timers =
        """
        cron:
        - {name: daily, time: "%s", persistent: true, accuracysec: 1ms}
        - {name: boot, trigger: OnBootSec, time: %s, accuracysec: 1ms}
        - {name: often, trigger: OnUnitActiveSec, time: 2s, accuracysec: 1ms}
        """;
    // The timer last fired two days ago, as far as systemd knows.
    site.resources(timers.formatted("2199-01-01", "1ms"));
    site.apply().succeeded();
    site.shell(
        """
        systemctl stop daily.timer; touch -d '2 days ago' /var/lib/systemd/timers/stamp-daily.timer
        systemctl start daily.timer
        """);
    site.awaitLines("boot", 1);

    // The new time lies after the timer's start, and has passed.
    site.awaitLines("often", site.lines("often").size() + 2);
    site.resources(timers.formatted(site.shell("date +%T"), "2ms"));
    site.apply().succeeded();

    site.awaitLines("often", site.lines("often").size() + 2);
    assertThat(site.lines("daily")).isEmpty();
    assertThat(site.lines("boot")).hasSize(1);
    site.shell("systemctl disable --now often.timer");
  }

  @Test
  void aTimerThatCannotFireIsNotInOrder() throws IOException {
    site.install(
        "/etc/systemd/system/stays.service",
        "[Service]\nType=oneshot\nRemainAfterExit=yes\nExecStart=true\n");
    site.shell("systemctl start stays; systemctl mask hidden.service");
    site.resources(
        """
        cron:
        - {name: past, unit: systemd-tmpfiles-clean, time: "*-02-30"}
        - {name: typo, unit: systemd-tmpfiles-clean, time: dialy}
        - {name: hidden, time: daily}
        - {name: stays, time: daily}
        """);
    assertThat(site.apply().failed().all())
        .contains("never comes again", "cannot read the time", "is masked", "RemainAfterExit");
    assertThat(site.shell("ls /etc/systemd/system")).doesNotContain("past.timer", "typo.timer");
  }
}
