package dev.tend.itests.host;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The {@code pkg} kind with apt. Each test has packages of its own. */
@OnTestHost
class AptTest {
  @AutoClose private static final TestHost HOST = TestHost.bootWithJava("base");
  private static final DebRepository REPOSITORY = new DebRepository(HOST::shell, "tiny");

  @AutoClose private final TestSite site = HOST.site();

  @BeforeEach
  void forgetEarlierTransactions() throws IOException {
    site.shell(": > /var/log/apt/history.log");
  }

  private List<String> transactions() throws IOException {
    return site.shell("sed -n 's/^Commandline: .* -- //p' /var/log/apt/history.log")
        .lines()
        .toList();
  }

  /** The status and version of each package that dpkg knows, of those that the pattern matches. */
  private static String query(String pattern) {
    return "dpkg-query -Wf '${Package} ${db:Status-Status} ${Version}\\n' '%s' 2>&1 | grep -v not-installed || true"
        .formatted(pattern);
  }

  private List<String> packages(String pattern) throws IOException {
    return site.shell(query(pattern)).lines().toList();
  }

  private void undoable(String packages) throws IOException {
    site.write(
        TestSite.GRAPH, "graph: test\non_remove: undo\nresources:\n  pkg: " + packages + "\n");
  }

  @Test
  void pinsAndUpgradesInOneTransactionAndLeavesTheRestAlone() throws IOException {
    REPOSITORY
        .publish(
            DebPackage.of("a-pin", "1.0"),
            DebPackage.of("a-pin", "2.0"),
            DebPackage.of("a-down", "1.0"),
            DebPackage.of("a-down", "1:0.5"),
            DebPackage.of("a-new", "1.0").file("/etc/a-new.conf", "one"),
            DebPackage.of("a-new", "2.0").file("/etc/a-new.conf", "two"),
            DebPackage.of("a-there", "1.0"),
            DebPackage.of("a-there", "2.0"),
            DebPackage.of("a-g++", "1.0")
                .script("postinst", "test $DEBIAN_FRONTEND = noninteractive"))
        .updateIndex();
    site.shell(
        """
        cd /srv/tiny; dpkg -i a-there_1.0.deb a-new_1.0.deb a-down_1_0.5.deb
        echo mine > /etc/a-new.conf
        """);
    site.resources(
        """
        pkg:
        - {name: a-pin, state: 1.0}
        - {name: a-down, state: 1.0}
        - {name: a-new, state: newest}
        - {name: a-there}
        - {name: compiler, package: "a-g++:%s"}
        """
            .formatted(site.shell("dpkg --print-architecture")));

    assertThat(site.apply().succeeded().all()).contains("state: 1:0.5 -> 1.0", "state: 1.0 -> 2.0");
    site.apply("--detailed-exitcodes").succeeded();

    assertThat(transactions()).containsExactly("a-down=1.0 a-g++=1.0 a-new=2.0 a-pin=1.0");
    assertThat(packages("a-*")).contains("a-pin installed 1.0", "a-there installed 1.0");
    assertThat(site.shell("cat /etc/a-new.conf")).isEqualTo("mine");
  }

  @Test
  void looksAPackageUpAtItsTurnAndFailsEachBadOneAlone() throws IOException {
    REPOSITORY
        .publish(
            DebPackage.of("b-good", "1").with("Provides", "b-virtual"),
            DebPackage.of("b-kept", "1"),
            DebPackage.of("b-needy", "1").with("Depends", "b-nowhere"),
            DebPackage.of("b-late", "1"))
        .updateIndex();
    site.shell(
        """
        cd /srv/tiny; dpkg -i b-kept_1.deb
        cp Packages Packages.all; sed -i '/^Package: b-late/,/^$/d' Packages
        touch -d @1 Packages; rm /var/lib/apt/lists/*tiny*; apt-get update
        """);
    site.resources(
        """
        exec: [{name: offer, cmd: [cp, /srv/tiny/Packages.all, /srv/tiny/Packages], after: "pkg[b-good]"}]
        file: [{name: $DIR/unrelated, content: here}]
        pkg:
        - {name: b-late, after: "exec[offer]"}
        - {name: b-good}
        - {name: b-needy}
        - {name: b-virtual}
        - {name: b-kept-}
        - {name: b.late}
        """);

    TendResult ending = site.apply().failed();

    assertThat(packages("b-*"))
        .containsExactly("b-good installed 1", "b-kept installed 1", "b-late installed 1");
    assertThat(site.path("unrelated")).hasContent("here");
    assertThat(ending.all())
        .contains(
            "no source offers a package named b-kept-",
            "no source offers a package named b.late",
            "b-virtual is a virtual package; name one that provides it: b-good",
            "Depends: b-nowhere",
            "4 failed");
  }

  @Test
  void removesAndPurgesButRespectsHoldsAndTheRestOfTheGraph() throws IOException {
    REPOSITORY.publish(
        DebPackage.of("c-removed", "1").file("/etc/c-removed.conf", "x"),
        DebPackage.of("c-purged", "1").file("/etc/c-purged.conf", "x"),
        DebPackage.of("c-held", "1"),
        DebPackage.of("c-lib", "1"),
        DebPackage.of("c-app", "1").with("Depends", "c-lib"));
    site.shell(
        "dpkg -i /srv/tiny/c-*.deb; dpkg -r c-purged; echo c-held hold | dpkg --set-selections");
    site.resources(
        """
        pkg:
        - {name: c-removed, state: uninstalled}
        - {name: c-purged, state: purged}
        - {name: c-held, state: uninstalled}
        - {name: c-lib, state: uninstalled}
        - {name: c-app}
        - {name: c-unheard-of, state: purged}
        """);

    assertThat(site.tend("plan", TestSite.GRAPH).finish().out()).contains("removed with it: c-app");
    assertThat(site.apply().failed().all())
        .contains(
            "apt-mark unhold c-held", "would remove c-app, which the graph wants", "2 failed");

    assertThat(packages("c-*"))
        .containsExactly(
            "c-app installed 1",
            "c-held installed 1",
            "c-lib installed 1",
            "c-removed config-files 1");
  }

  @Test
  void recoversFromAKilledDpkgAndAStaleIndex() throws IOException {
    DebPackage gone = DebPackage.of("d-stale", "1");
    REPOSITORY
        .publish(
            gone,
            DebPackage.of("d-unpacked", "1"),
            DebPackage.of("d-torn", "1")
                .script("preinst", "if rm /run/tear; then kill -9 $PPID; fi"))
        .updateIndex();
    REPOSITORY.publish(DebPackage.of("d-stale", "2")).withdraw(gone);
    site.shell("touch /run/tear; cd /srv/tiny; ! dpkg --unpack d-unpacked_1.deb d-torn_1.deb");
    site.resources("pkg: [{name: d-stale}, {name: d-unpacked}, {name: d-torn}]");

    assertThat(site.apply().succeeded().all()).contains("half installed", "not configured");

    assertThat(packages("d-*"))
        .containsExactly("d-stale installed 2", "d-torn installed 1", "d-unpacked installed 1");
  }

  @Test
  void waitsForTheLockFollowsTheIndexAndLetsDpkgOutliveAForcedStop() throws IOException {
    String gate = site.expand("touch $DIR/in; read -r _ < $DIR/gate || true");
    REPOSITORY
        .publish(
            DebPackage.of("e-new", "1"), DebPackage.of("e-other", "1").script("postinst", gate))
        .updateIndex();
    site.shell("mkfifo gate; dpkg -i /srv/tiny/e-other_1.deb >/dev/null 2>&1 &");
    site.awaitShell("rm in", "");
    site.resources("pkg: [{name: e-new, state: newest}]");

    TendProcess tend = site.start().awaitLog("has a package transaction open");
    site.shell("echo > gate");
    tend.awaitConverged();
    assertThat(packages("e-new")).containsExactly("e-new installed 1");

    REPOSITORY.publish(DebPackage.of("e-new", "2").script("postinst", gate)).updateIndex();
    site.awaitShell("rm in", "");
    tend.signal("INT").signal("TERM");
    assertThat(tend.awaitExit().log()).contains("is left to finish");
    site.shell("timeout 10 sh -c 'echo > gate'");
    site.awaitShell(query("e-new"), "e-new installed 2");
  }

  @Test
  void doesNotRepeatAFailedChangeUntilSomethingElseChanges() throws IOException {
    String script = site.expand("test -e $DIR/cured");
    REPOSITORY.publish(
        DebPackage.of("h-bad", "1").script("postinst", script), DebPackage.of("h-good", "1"));
    site.resources("pkg: [{name: h-bad}, {name: h-good}, {name: h-unknown, state: newest}]");

    TendProcess tend = site.run();
    assertThat(packages("h-*")).containsExactly("h-bad half-configured 1", "h-good installed 1");
    assertThat(tend.log()).containsOnlyOnce("updating the package index");

    site.shell("touch cured; dpkg --remove h-good");
    site.awaitShell(query("h-*"), "h-bad installed 1\nh-good installed 1");
  }

  @Test
  void anUndoTakesWhatCameWithAPackageAndPutsBackWhatWent() throws IOException {
    REPOSITORY
        .publish(
            DebPackage.of("f-app", "1").with("Depends", "f-common, f-shared, f-orphan, f-declared"),
            DebPackage.of("f-common", "1"),
            DebPackage.of("f-declared", "1"),
            DebPackage.of("f-shared", "1"),
            DebPackage.of("f-orphan", "1"),
            DebPackage.of("f-theirs", "1").with("Depends", "f-shared"),
            DebPackage.of("f-pin", "1"),
            DebPackage.of("f-pin", "2"),
            DebPackage.of("f-old", "1"),
            DebPackage.of("f-addon", "1").with("Depends", "f-old"))
        .updateIndex();
    site.shell(
        """
        cd /srv/tiny; dpkg -i f-orphan_1.deb f-pin_2.deb f-old_1.deb f-addon_1.deb
        apt-mark auto f-orphan
        """);
    List<String> before = new ArrayList<>(packages("f-*"));
    undoable(
        "[{name: f-app}, {name: f-declared}, {name: f-pin, state: 1}, {name: f-old, state: purged}]");
    site.apply().succeeded();
    assertThat(packages("f-*"))
        .contains("f-common installed 1")
        .doesNotContain("f-addon installed 1");
    site.shell("dpkg -i /srv/tiny/f-theirs_1.deb");

    site.apply("--destroy").succeeded();

    before.addAll(List.of("f-shared installed 1", "f-theirs installed 1"));
    assertThat(packages("f-*")).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void marksADependencyAsWantedWithoutARefreshAndAnUndoMarksItBack() throws IOException {
    REPOSITORY
        .publish(DebPackage.of("i-lib", "1"), DebPackage.of("i-app", "1").with("Depends", "i-lib"))
        .updateIndex();
    site.shell("apt-get -qy install i-app; dpkg -r i-app");
    site.write(
        TestSite.GRAPH,
        """
        graph: test
        on_remove: undo
        resources:
          pkg: [{name: i-lib, notify: "exec[restart]"}]
          exec: [{name: restart, cmd: [touch, $DIR/restarted], refreshonly: true}]
        """);

    TendProcess tend = site.run();
    assertThat(site.shell("apt-get -s autoremove")).doesNotContain("i-lib");
    site.shell("apt-mark auto i-lib");
    tend.awaitLog("mark: dependency -> wanted", 2);
    assertThat(site.shell("apt-mark showmanual i-lib")).isEqualTo("i-lib");
    tend.stop().succeeded();
    assertThat(site.path("restarted")).doesNotExist();

    site.apply("--destroy").succeeded();
    assertThat(site.shell("apt-mark showauto i-lib")).isEqualTo("i-lib");
  }

  @Test
  void keepsAnAbsentPackageOutAndPlansWhatAnInstallationRemoves() throws IOException {
    REPOSITORY
        .publish(
            DebPackage.of("j-app", "1").with("Recommends", "j-mailer, j-extra"),
            DebPackage.of("j-needy", "1").with("Depends", "j-mailer"),
            DebPackage.of("j-mailer", "1").script("preinst", site.expand("touch $DIR/came")),
            DebPackage.of("j-extra", "1"),
            DebPackage.of("j-old", "1"),
            DebPackage.of("j-new", "1").with("Conflicts", "j-old"))
        .updateIndex();
    site.shell("dpkg -i /srv/tiny/j-old_1.deb");
    site.write("apt.conf", "Binary::apt-get::APT::Install-Recommends true;");
    site.resources(
        "pkg: [{name: j-app}, {name: j-needy}, {name: j-new}, {name: j-mailer, state: uninstalled}]");

    assertThat(site.tend("plan", TestSite.GRAPH).finish().succeeded().out())
        .containsOnlyOnce("removed with it: j-old");
    TendResult ending =
        site.tend("apply", TestSite.GRAPH).env("APT_CONFIG", site.expand("$DIR/apt.conf")).finish();

    assertThat(ending.failed().all())
        .contains("would install j-mailer, which the graph wants absent", "1 failed");
    assertThat(packages("j-*"))
        .containsExactly("j-app installed 1", "j-extra installed 1", "j-new installed 1");
    assertThat(site.path("came")).doesNotExist();
  }

  @Test
  void newestUpdatesAStaleIndexAndNotifiesOnlyOfANewVersion() throws IOException {
    REPOSITORY.publish(DebPackage.of("k-app", "1")).updateIndex();
    site.shell("apt-get -qy install k-app");
    String graph =
        """
        pkg: [{name: k-app, state: newest, notify: "exec[restart]"%s}]
        exec: [{name: restart, cmd: "echo >> $DIR/restarts", shell: /bin/sh, refreshonly: true}]
        """;
    String age = "touch -d '25 hours ago' /var/lib/apt/lists/partial /var/lib/apt/lists";
    site.resources(graph.formatted(""));

    site.shell("touch /etc/apt/sources.list.d/tiny.list");
    assertThat(site.apply("--detailed-exitcodes").succeeded().log()).contains("updating the");
    assertThat(site.lines("restarts")).isEmpty();

    REPOSITORY.publish(DebPackage.of("k-app", "2"));
    site.shell(age);
    site.apply().succeeded();
    assertThat(packages("k-*")).containsExactly("k-app installed 2");

    site.resources(graph.formatted(", max_index_age: 3"));
    site.run();
    REPOSITORY.publish(DebPackage.of("k-app", "3"));
    site.awaitShell(query("k-*"), "k-app installed 3");
    site.awaitContent("restarts", "\n\n");
  }

  @Test
  void anUndoFindsWhatCameWithAPackageUnderItsEarlierName() throws IOException {
    REPOSITORY
        .publish(DebPackage.of("l-app", "1").with("Depends", "l-lib"), DebPackage.of("l-lib", "1"))
        .updateIndex();
    undoable("[{name: first, package: l-app}]");
    site.apply().succeeded();
    undoable("[{name: second, package: l-app}]");
    site.apply().succeeded();

    site.apply("--destroy").succeeded();

    assertThat(site.shell(query("l-*"))).doesNotContain("installed");
  }

  @Test
  void aSecondApplyFindsNothingThoughPackagesDisturbWhatCameBefore() throws IOException {
    REPOSITORY
        .publish(
            DebPackage.of("m-lib", "1"),
            DebPackage.of("m-server", "1")
                .with("Depends", "m-lib")
                .file("/etc/m-sites/default", "")
                .file("/usr/share/m-banner", "theirs")
                .file("/lib/systemd/system/m-daemon.service", "[Service]\nExecStart=sleep 900")
                .file("/lib/systemd/system/m-extra.service", "[Service]\nExecStart=sleep 900")
                .script("postinst", "systemctl daemon-reload; systemctl start m-extra"))
        .updateIndex();
    site.shell("dpkg -i /srv/tiny/m-lib_1.deb");
    REPOSITORY.publish(DebPackage.of("m-lib", "2"));
    site.resources(
        """
        pkg:
        - {name: m-lib, state: newest}
        - {name: m-server, after: ["pkg[m-lib]", "exec[update]"]}
        exec:
        - name: update
          cmd: apt-get update && touch $DIR/updated
          shell: /bin/sh
          creates: $DIR/updated
          after: ["pkg[m-lib]", "file[/etc/m-sites/]", "file[/usr/share/m-banner]", "svc[m-extra]"]
        file:
        - {name: /etc/m-sites/, state: exists, purge: true}
        - {name: /usr/share/m-banner, state: exists, content: ours}
        svc:
        - {name: m-daemon, state: running}
        - {name: m-extra, state: stopped}
        """);

    site.apply().succeeded();

    assertThat(packages("m-*")).containsExactly("m-lib installed 2", "m-server installed 1");
    site.apply("--detailed-exitcodes").succeeded();
  }

  @Test
  void comesAfterItsSourcesAndBeforeWhatItShips() throws IOException {
    REPOSITORY.publish(
        DebPackage.of("g-app", "1")
            .file("/etc/g-other.conf", "x")
            .file("/etc/apt/preferences.d/g-app", "")
            .file("/lib/g-app/plugin", "x"));
    site.shell("dpkg -i /srv/tiny/g-app_1.deb");
    site.resources(
        """
        pkg: [{name: g-app}, {name: g-coming}]
        file:
        - {name: shipped, path: /etc/g-other.conf}
        - {name: merged, path: /usr/lib/g-app/mine}
        - {name: by-name, path: /etc/g-coming/sites/one}
        - {name: seed, path: /etc/g-coming/seed, before: "pkg[g-coming]"}
        - {name: pins, path: /etc/apt/preferences.d/g-app}
        - {name: unrelated, path: /etc/motd}
        """);

    TendResult ending = site.tend("graph", TestSite.GRAPH, "--format", "json").finish().succeeded();

    assertThat(ending.log()).isEmpty();
    assertThat(ending.json().required("edges").valueStream())
        .map(edge -> edge.get("from").asString() + " " + edge.get("to").asString())
        .containsExactlyInAnyOrder(
            "pkg[g-app] file[shipped]",
            "pkg[g-app] file[merged]",
            "pkg[g-coming] file[by-name]",
            "file[seed] pkg[g-coming]",
            "file[pins] pkg[g-app]",
            "file[pins] pkg[g-coming]");
  }

  @Test
  void passesTheTestKit() throws IOException {
    REPOSITORY
        .publish(DebPackage.of("kit", "1"), DebPackage.of("kit-user", "1").with("Depends", "kit"))
        .updateIndex();
    HOST.passes(PkgContract.class);
  }
}
