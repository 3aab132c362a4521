package dev.tend.itests;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdFleet;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TendResult;
import dev.tend.itests.harness.TestSite;
import dev.tend.itests.plugins.PluginJar;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** When Tend undoes, and when it must not. */
class UndoSafetyTest {
  private static final String FILES =
      "file: [{name: $DIR/made, content: new}, {name: $DIR/changed, content: new}]";

  @AutoClose private final EtcdFleet fleet = new EtcdFleet();
  private final TestSite site = fleet.site();

  private void graph(String resources) throws IOException {
    graph(resources, "");
  }

  private void graph(String resources, String more) throws IOException {
    site.write(GRAPH, "graph: g\non_remove: undo\nresources:\n" + resources.indent(2) + more);
  }

  private void declareFiles() throws IOException {
    site.write("changed", "old");
    graph(FILES);
  }

  private void assertUntouched() {
    assertThat(site.path("made")).doesNotExist();
    assertThat(site.path("changed")).hasContent("old");
  }

  private void assertApplied() {
    assertThat(site.path("made")).hasContent("new");
    assertThat(site.path("changed")).hasContent("new");
  }

  @Test
  void aLineIsUndoneInEveryFormThatItHasHad() throws IOException {
    site.write("conf", "a=1\nc=1\n");
    for (String fields :
        List.of(
            "content: a=2, match: '^a='",
            "content: a=3, match: '^a'",
            "content: new",
            "content: c=3, match: '^c='")) {
      site.resources("line: [{name: x, file: $DIR/conf, on_remove: undo, " + fields + "}]");
      site.apply().succeeded();
    }
    assertThat(site.lines("conf")).containsExactly("a=3", "c=3", "new");

    site.apply("--destroy").succeeded();

    assertThat(site.lines("conf")).containsExactly("a=1", "c=1");
  }

  @Test
  void aFullDiskUnderThePrefixStopsTheFirstChange() throws IOException {
    graph("noop: [{name: nothing}]");
    site.apply().succeeded();
    declareFiles();
    TendResult ending =
        site.tend("apply", GRAPH)
            .confinedAfter(
                """
                cp -a prefix kept; mount -t tmpfs -o size=1m,mode=700 none prefix; cp -a kept/. prefix
                cat /dev/zero > prefix/filling 2> /dev/null || true
                """)
            .finish();
    assertThat(ending.failed().log()).contains("its disk is full");
    assertUntouched();
  }

  @Test
  void aBackupThatDoesNotFitStopsItsChange() throws IOException {
    site.shell("mkdir prefix; seq 500000 > big; cp big copy");
    graph("file: [{name: $DIR/big, content: new}]");
    TendResult ending =
        site.tend("apply", GRAPH)
            .confinedAfter("mount -t tmpfs -o size=1m,mode=700 none prefix")
            .finish();
    assertThat(ending.failed().log()).contains("is full");
    assertThat(site.path("big")).hasSameBinaryContentAs(site.path("copy"));
  }

  @Test
  void aDamagedLedgerStopsEveryChange() throws IOException {
    graph("file: [{name: $DIR/earlier}]");
    site.apply().succeeded();
    site.shell("seq 5000 | dd of=prefix/ledger.db bs=4096 seek=1 conv=notrunc status=none");
    declareFiles();
    assertThat(site.apply().failed().log()).contains("ledger", "is damaged");
    assertUntouched();
    assertThat(site.path("earlier")).exists();
  }

  @Test
  void aGraphThatFailsToLoadOrLacksAPluginRemovesNothing() throws IOException {
    declareFiles();
    site.apply().succeeded();
    graph("file: [");
    assertThat(site.apply().status()).isNotZero();
    graph("uninstalled: [{name: a}]");
    assertThat(site.apply().status()).isNotZero();
    TendProcess tend = site.start().awaitLog("may be incomplete");
    assertApplied();
    graph("noop: [{name: a}]");
    awaitUndone();
    tend.stop();
  }

  @Test
  void aRemovedResourceWhosePluginHasGoneHoldsEveryRemoval() throws IOException {
    site.shell("mkdir -m 755 deploy none");
    PluginJar.kind("1").copyTo(site.path("deploy/stamp.jar"));
    site.write("changed", "old");
    graph(FILES + "\nstamp: [{name: s, path: $DIR/stamp}]");
    site.apply("--deploy-dir", "deploy").succeeded();
    graph("noop: [{name: a}]");
    assertThat(site.apply("--deploy-dir", "none").all()).contains("\"stamp\" is not installed");
    assertApplied();
    site.apply("--deploy-dir", "deploy").succeeded();
    assertUntouched();
  }

  @Test
  void aPlanCannotJudgeAGuardThatFollowsAChange() throws IOException {
    graph(
        """
        file: [{name: f, path: $DIR/made}]
        exec:
        - {name: waits, cmd: [touch, $DIR/ran], ifcmd: [test, -e, $DIR/made], after: "file[f]"}
        - {name: due, cmd: [touch, $DIR/ran]}
        """);
    assertThat(site.tend("plan", GRAPH).finish().out()).containsOnlyOnce("guard would skip it now");
    assertThat(site.path("ran")).doesNotExist();
  }

  @Test
  void anUnreachableWorldRemovesNothing() throws IOException {
    declareFiles();
    site.apply("--hostname", "a").succeeded();
    // The fleet's etcd is never started.
    graph("noop: [{name: a}]", "collect: [{kind: file}]");
    TendProcess tend = site.start(fleet.as("a")).awaitLog("World is");
    tend.stop();
    assertApplied();
  }

  @Test
  void aLiveSwitchRemovesAndRestores() throws IOException {
    declareFiles();
    TendProcess tend = site.run();
    site.overwriteAndAwaitRepair("changed");
    graph("noop: [{name: a}]");
    awaitUndone();
    tend.stop().succeeded();
  }

  private void awaitUndone() {
    site.awaitContent("changed", "old");
    await().untilAsserted(this::assertUntouched);
  }

  @Test
  void undocmdRunsOnlyIfCmdEverDidAndAsCmdDoes() throws IOException {
    site.shell("mkdir work; touch never later");
    graph(
        """
        exec:
        - name: !var item
          each: [never, later]
          shell: /bin/sh
          cwd: $DIR/work
          env: {WHO: !var item}
          cmd: touch ../$WHO
          creates: !text "$DIR/{{ item }}"
          undocmd: echo $WHO >> undone
        """);
    site.apply().succeeded();
    site.shell("rm later");
    site.apply().succeeded();
    site.apply("--destroy").succeeded();
    assertThat(site.lines("work/undone")).containsExactly("later");
  }

  @Test
  void deletesAPasswordsStateFile() throws IOException {
    graph("password: [{name: p, saved: true}]");
    site.apply().succeeded();
    assertThat(site.path("prefix/pgraph/password/p/password")).exists();
    site.apply("--destroy").succeeded();
    assertThat(site.path("prefix/pgraph/password/p/password")).doesNotExist();
  }
}
