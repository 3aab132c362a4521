package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The svc kind, against real systemd. */
@OnTestHost
class SvcTest {
  private static final String SLEEPS = "ExecStart=sleep 1000";

  @AutoClose private static final TestHost HOST = TestHost.boot("base");
  @AutoClose private final TestSite site = HOST.site();

  private void unit(String name, String... settings) throws IOException {
    site.install(
        "/lib/systemd/system/" + name + ".service",
        "[Service]\n" + String.join("\n", settings) + "\n[Install]\nWantedBy=multi-user.target\n");
  }

  private static String logs(String setting, String word) {
    return "%s=sh -c 'echo %s >>$DIR/log'".formatted(setting, word);
  }

  @Test
  void undoMasksAgainWhatWasUnmaskedToStartIt() throws IOException {
    unit("shunned", SLEEPS);
    site.shell("systemctl -q mask shunned");
    site.resources("svc: [{name: shunned, state: running, unmask: true, on_remove: undo}]");
    String ask = "systemctl show -P ActiveState,UnitFileState shunned | xargs";
    site.apply().succeeded();
    assertThat(site.shell(ask)).isEqualTo("active disabled");

    site.apply("--destroy").succeeded();

    assertThat(site.shell(ask)).isEqualTo("inactive masked");
  }

  @Test
  void aReloadThatFailsIsTriedOnceAndShownAsFailed() throws IOException {
    unit("stubborn", SLEEPS, "ExecReload=sh -c 'echo reload >>$DIR/log; false'");
    site.shell("systemctl start stubborn");
    site.resources(
        """
        file: [{name: $DIR/conf, content: new, notify: "svc[stubborn]"}]
        svc: [{name: stubborn, state: running}]
        """);
    TendProcess tend = site.run();

    assertThat(
            site.tend("wait", "--json")
                .finish()
                .failed()
                .resource("svc[stubborn]")
                .required("state")
                .asString())
        .isEqualTo("failed");
    assertThat(tend.log()).contains("stubborn.service did not reload");
    // "tend wait" loads the graph again, and that gives each failed resource one more try.
    assertThat(site.lines("log")).hasSizeBetween(1, 2);
  }

  private void graphOfWeb(String version, String config) throws IOException {
    site.resources(
        """
        file:
        - name: /etc/systemd/system/web.service
          content: |
            [Service]
            %s
            %s
            ExecStart=sleep 1000
          notify: svc[web]
        - {name: $DIR/web.conf, content: %s, notify: ["svc[web]", "svc[idle]"]}
        svc: [{name: web, state: running}, {name: idle}]
        """
            .formatted(
                logs("ExecStartPre", "start " + version), logs("ExecReload", "reload"), config));
  }

  @Test
  void disablingALinkedUnitKeepsItsLink() throws IOException {
    site.install(
        "/opt/linked.service",
        "[Service]\n" + SLEEPS + "\n[Install]\nWantedBy=multi-user.target\n");
    site.shell("systemctl -q enable /opt/linked.service");
    site.resources("svc: [{name: linked, state: running, startup: disabled}]");
    site.apply().succeeded();
    assertThat(site.shell("systemctl is-enabled linked || systemctl is-active linked"))
        .isEqualTo("linked\nactive");
  }

  @Test
  void aChangedUnitFileIsReadAndThenRestartsOnceWhileOtherRefreshesReload() throws IOException {
    unit("idle", SLEEPS);
    graphOfWeb("one", "a");
    assertThat(
            site.tend("plan", TestSite.GRAPH, "--json").finish().succeeded().resultOf("svc[web]"))
        .isEqualTo("unknown");
    TendProcess tend = site.run();
    graphOfWeb("two", "a");
    tend.awaitLog("restarted");
    graphOfWeb("two", "b");
    site.awaitLines("log", 3);
    site.install("/etc/systemd/system/web.service.d/more.conf", "[Unit]\nDescription=More\n");
    site.awaitShell("systemctl show -P Description web", "More");
    tend.stop().succeeded();
    assertThat(site.lines("log")).containsExactly("start one", "start two", "reload");
    assertThat(site.shell("systemctl show -P ActiveState idle")).isEqualTo("inactive");
  }

  @Test
  void aUnitComesAfterItsDropInsAndItsTemplate() throws IOException {
    site.resources(
        """
        svc: [{name: a@b, state: running}]
        file:
        - {name: /etc/systemd/system/a@b.service.d/x.conf, content: ""}
        - {name: /lib/systemd/system/a@.service, content: ""}
        """);
    TendResult graph = site.tend("graph", TestSite.GRAPH, "--format", "json").finish().succeeded();
    assertThat(graph.json().get("edges").valueStream().map(edge -> edge.get("to").asString()))
        .containsExactly("svc[a@b]", "svc[a@b]");
  }

  @Test
  void slowStopsAndStartsAreWaitedOutAndRestartsOfTheBusAndSystemdAreSurvived() throws IOException {
    site.script("gate", "echo $1 >>$DIR/log; while [ -e $DIR/hold-$1 ]; do sleep .02; done");
    unit("slow", "ExecStartPre=$DIR/gate start", SLEEPS, "ExecStop=$DIR/gate stop");
    site.resources("svc: [{name: slow, state: running}]");
    TendProcess tend = site.run();

    site.shell("touch hold-stop hold-start; systemctl stop --no-block slow");
    site.awaitLines("log", 2);
    assertThat(site.tend("status", "--json").finish().json().get("converged").asBoolean())
        .isFalse();
    assertThat(site.shell("systemctl show -P ActiveState slow")).isEqualTo("deactivating");
    site.shell("rm hold-stop");
    site.awaitLines("log", 3);
    site.shell("systemctl daemon-reexec; rm hold-start");
    int starts = 2;
    tend.awaitLog("svc[slow]: changed", starts);

    for (String upset : List.of("true", "systemctl restart dbus", "true")) {
      site.shell(upset + "; systemctl stop slow");
      tend.awaitLog("svc[slow]: changed", ++starts);
    }
    String connections = "busctl list --unique | grep -c java || true";
    assertThat(site.shell(connections)).isEqualTo("1");
    site.resources("noop: [{name: rest}]");
    site.awaitShell(connections, "0");
    assertThat(tend.stop().succeeded().log()).doesNotContain("failed", "SLF4J");
    assertThat(String.join(" ", site.lines("log"))).isEqualTo("start" + " stop start".repeat(4));
  }

  @Test
  void everySortOfUnitIsKept() throws IOException {
    unit("each@", SLEEPS);
    unit("real", SLEEPS);
    unit("unwanted", SLEEPS);
    site.install("/lib/systemd/system/fixed.target", "[Unit]\n");
    site.install(
        "/etc/init.d/legacy",
        """
        #!/bin/sh
        ### BEGIN INIT INFO
        # Provides: legacy
        # Default-Start: 2 3 4 5
        # Default-Stop: 0 1 6
        ### END INIT INFO
        """);
    site.shell(
        """
        chmod +x /etc/init.d/legacy
        ln -s /lib/systemd/system/real.service /etc/systemd/system/nickname.service
        systemctl start unwanted
        """);
    site.resources(
        """
        svc:
        - {name: each@a-1, state: running, startup: enabled}
        - {name: by another name, unit: nickname, state: running, startup: enabled}
        - {name: fixed.target, state: running, startup: enabled}
        - {name: legacy, state: running, startup: enabled}
        - {name: unwanted, state: stopped, startup: masked}
        - {name: nowhere, state: stopped, startup: disabled}
        """);
    TendProcess tend = site.run();
    String units = " each@a-1 real fixed.target legacy unwanted 2>/dev/null | xargs";
    assertThat(site.shell("systemctl is-active" + units))
        .isEqualTo("active active active active inactive");
    String startups = "enabled enabled enabled static masked";
    String ask =
        "for u in each@a-1 real legacy fixed.target unwanted; do systemctl is-enabled $u 2>/dev/null || true; done | xargs";
    assertThat(site.shell(ask)).isEqualTo(startups);

    site.shell("systemctl stop real");
    site.awaitShell("systemctl show -P ActiveState real", "active");
    site.shell("systemctl -q disable each@a-1; systemctl -q unmask unwanted");
    site.awaitShell(ask, startups);
    // Looking at the two units that are not loaded must not keep it busy.
    site.tend("wait").finish().succeeded();
    tend.stop().succeeded();
    assertThat(site.apply().succeeded().all()).contains("0 changed");
  }

  @Test
  void failuresShowTheJournalAndACrashLoopIsBackedOffUntilItIsCured() throws IOException {
    site.script("crash", "test -e $DIR/cured && exit; echo the disk is on fire; exit 3");
    unit("crashes", "ExecStartPre=$DIR/crash", SLEEPS, "[Unit]", "StartLimitBurst=2");
    unit("brief", "Type=oneshot", "ExecStart=true");
    site.resources(
        """
        svc:
        - {name: crashes, state: running}
        - {name: brief, state: running}
        - {name: nowhere, state: running}
        - {name: private, state: running, session: true}
        nspawn: [{name: imageless}]
        """);
    TendProcess tend = site.start().awaitLog("crashes.service keeps stopping");
    tend.awaitLog("the disk is on fire")
        .awaitLog("there is no unit nowhere.service")
        .awaitLog("RemainAfterExit")
        .awaitLog("dbus-user-session")
        .awaitLog("there is no image imageless");
    site.shell("touch cured");
    unit("nowhere", SLEEPS);
    site.shell("systemctl daemon-reload");
    site.awaitShell("systemctl is-active crashes nowhere | xargs", "active active");
    tend.stop();
  }

  @Test
  void aUsersOwnUnitAndTimerRunInTheirSession() throws IOException {
    site.shell(
        """
        useradd -m -u 1234 ann
        install -d -o ann -m 700 /run/user/1234
        systemd-run -q --uid=ann -p Type=notify -p Delegate=yes -E XDG_RUNTIME_DIR=/run/user/1234 \\
          /lib/systemd/systemd --user
        chmod a+x .. ../..; chmod a+rx .; install -d -o ann -m 700 prefix
        """);
    site.install("/etc/systemd/user/mine.service", "[Service]\n" + SLEEPS);
    site.resources(
        """
        svc: [{name: mine, state: running, session: true}]
        cron: [{name: mine, time: yearly, session: true}]
        """);
    String asAnn = "setpriv --reuid ann --regid ann --clear-groups env HOME=/home/ann ";
    site.tend("apply", TestSite.GRAPH)
        .after("chmod a+r graph.yaml; set -- " + asAnn + "\"$@\"")
        .finish()
        .succeeded();
    assertThat(
            site.shell(
                asAnn
                    + "XDG_RUNTIME_DIR=/run/user/1234 systemctl --user is-active mine mine.timer"))
        .isEqualTo("active\nactive");
  }

  /** A stop that came after the removal of its file would log nothing. */
  @Test
  void chainsAreRemovedAsServiceThenFileThenFolderByALaterProcess() throws IOException {
    unit("chain@", SLEEPS, "ExecStop=sh -c 'cat $DIR/%i/conf >>$DIR/log'");
    StringBuilder files = new StringBuilder();
    StringBuilder services = new StringBuilder();
    List<String> names = IntStream.range(0, 20).mapToObj(i -> "c" + i).toList();
    for (String name : names) {
      files.append("  - {name: $DIR/%s/, state: exists}\n".formatted(name));
      files.append(
          "  - {name: $DIR/%s/conf, content: \"%<s\\n\", before: \"svc[chain@%<s]\"}\n"
              .formatted(name));
      services.append("  - {name: chain@%s, state: running}\n".formatted(name));
    }
    String head = "graph: test\non_remove: undo\nresources:\n";
    site.write(TestSite.GRAPH, head + "  file:\n" + files + "  svc:\n" + services);
    site.apply().succeeded();

    site.write(TestSite.GRAPH, head + "  noop: [{name: rest}]\n");
    String plan = site.tend("plan", TestSite.GRAPH).finish().succeeded().out();
    site.apply("--approve-removals").succeeded();
    for (String name : names) {
      assertThat(plan)
          .containsSubsequence("svc[chain@" + name + "]", "/" + name + "/conf]", "/" + name + "/]");
      assertThat(site.path(name)).doesNotExist();
    }
    assertThat(site.lines("log")).containsExactlyInAnyOrderElementsOf(names);
  }
}
