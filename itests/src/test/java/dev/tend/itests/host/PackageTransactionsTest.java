package dev.tend.itests.host;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/**
 * Tend beside apt. The property {@code tend.rounds} says how many upgrades the first test makes.
 */
@OnTestHost
class PackageTransactionsTest {
  @AutoClose private static final TestHost HOST = TestHost.boot("base");
  private static final DebRepository REPOSITORY = new DebRepository(HOST::shell, "tiny");
  private static final String OPEN = "has a package transaction open";

  @AutoClose private final TestSite site = HOST.site();

  /** Shell commands that stop at a named point until {@link #release} is called. */
  private String gate(String name) {
    return site.expand(
        "touch $DIR/at-%1$s; while test -e $DIR/at-%1$s; do sleep .05; done".formatted(name));
  }

  private void awaitGate(String name) {
    await().untilAsserted(() -> assertThat(site.path("at-" + name)).exists());
  }

  private void release(String name) throws IOException {
    site.shell("rm at-" + name);
  }

  /**
   * A daemon that logs its version as it starts. As with PostgreSQL, the old package stops it and
   * the new one starts it. An upgrade reaches the gate "unpack" when the old program has been
   * stopped, and "unpacked" when the new conffile lies there under its temporary name.
   */
  private DebPackage daemon(String name, int version) {
    return DebPackage.of(name, String.valueOf(version))
        .file(
            "/usr/sbin/" + name,
            site.expand("#!/bin/sh\necho %d >> $DIR/starts\nexec sleep 9000\n".formatted(version)))
        .file("/lib/systemd/system/%s.service".formatted(name), "[Service]\nExecStart=" + name)
        .file("/etc/%s.d/README".formatted(name), "version " + version)
        .script("prerm", "systemctl stop " + name)
        .script("preinst", "if test $1 = upgrade; then %s; fi".formatted(gate("unpack")))
        .script("postrm", "if test $1 = upgrade; then %s; fi".formatted(gate("unpacked")))
        .script("postinst", "systemctl daemon-reload; systemctl start " + name);
  }

  private void inBackground(String command) throws IOException {
    site.shell("rm -f status; (set +e; %s; echo $? >status) >output 2>&1 &".formatted(command));
  }

  private void awaitSuccess() throws IOException {
    site.awaitLines("status", 1);
    assertThat(site.lines("status")).as("%s", site.lines("output")).containsExactly("0");
  }

  private void awaitWaiting(String... resources) {
    for (String resource : resources) {
      await()
          .untilAsserted(() ->
              assertThat(site.askShell("tend:status").lines())
                  .anySatisfy(line -> assertThat(line).contains(resource, "waiting", OPEN)));
    }
  }

  @Test
  void startsRestartsAndPurgesWaitForAnUpgradeAndPlainRepairsDoNot() throws IOException {
    REPOSITORY.publish(daemon("a-db", 1)).updateIndex();
    site.shell("apt-get -qy install a-db");
    site.resources(
        """
        svc: [{name: a-db, state: running}]
        exec: [{name: restart, cmd: "echo >> $DIR/refreshes", shell: /bin/sh, refreshonly: true}]
        file:
        - {name: /etc/a-db.d/, purge: true}
        - {name: /etc/a-db.d/README}
        - {name: $DIR/plain, content: plain}
        """);
    TendProcess tend = site.run();

    for (int round = 1; round <= Integer.getInteger("tend.rounds", 1); round++) {
      int version = round + 1;
      REPOSITORY.publish(daemon("a-db", version)).updateIndex();
      site.write("hook.conf", "DPkg::Pre-Invoke { \"%s\"; };".formatted(gate("between")));
      inBackground("apt-get -qy -c hook.conf install a-db");

      // No dpkg runs at this gate, as in the gaps between two of its runs.
      awaitGate("between");
      site.askShell("tend:refresh exec[restart]");
      awaitWaiting("exec[restart]");
      release("between");

      awaitGate("unpack");
      awaitWaiting("svc[a-db]");
      site.overwriteAndAwaitRepair("plain");
      release("unpack");

      awaitGate("unpacked");
      awaitWaiting("file[/etc/a-db.d/]", "svc[a-db]");
      site.shell("test -e /etc/a-db.d/README.dpkg-new; touch /etc/a-db.d/stray");
      assertThat(site.lines("refreshes")).hasSize(round - 1);
      release("unpacked");

      awaitSuccess();
      site.tend("wait").finish().succeeded();
      site.awaitShell("ls /etc/a-db.d; cat /etc/a-db.d/README", "README\nversion " + version);
      site.awaitLines("starts", version);
      assertThat(site.lines("starts")).hasSize(version).endsWith(String.valueOf(version));
      assertThat(site.lines("refreshes")).hasSize(round);
    }
    assertThat(tend.stop().succeeded().log()).doesNotContain("failed");
  }

  @Test
  void anAptThatSitsAtItsPromptHoldsUpOnlyPackages() throws IOException {
    REPOSITORY
        .publish(
            daemon("b-db", 1),
            DebPackage.of("b-asked", "1").with("Depends", "b-lib"),
            DebPackage.of("b-lib", "1"),
            DebPackage.of("b-wanted", "1"))
        .updateIndex();
    site.shell("apt-get -qy install b-db; systemctl stop b-db");
    inBackground("{ %s; echo y; } | apt-get install b-asked".formatted(gate("prompt")));
    site.awaitShell("grep -c 'Do you want to continue' output", "1");
    site.resources(
        """
        pkg: [{name: b-db, state: newest}, {name: b-wanted}]
        svc: [{name: b-db, state: running}]
        """);

    TendProcess tend = site.start().awaitLog("pkg[b-wanted]: waiting: apt-get (process ");
    site.awaitShell("systemctl is-active b-db", "active");

    release("prompt");
    awaitSuccess();
    tend.awaitConverged();
    site.shell("dpkg -s b-wanted");
  }

  @Test
  void aServiceWaitsForTendsOwnUpgradeOfItsPackage() throws IOException {
    REPOSITORY.publish(daemon("c-db", 1)).updateIndex();
    site.shell("apt-get -qy install c-db");
    site.resources(
        """
        pkg: [{name: c-db, state: newest, meta: {autoedge: false}}]
        svc: [{name: c-db, state: running}]
        """);
    site.run();

    REPOSITORY.publish(daemon("c-db", 2)).updateIndex();
    awaitGate("unpack");
    awaitWaiting("svc[c-db]");
    release("unpack");
    awaitGate("unpacked");
    release("unpacked");

    site.awaitContent("starts", "1\n2\n");
  }

  @Test
  void aMaintainerScriptCanApplyAGraphAndWaitForARunningTend() throws IOException {
    site.write(
        "script.yaml",
        """
        graph: script
        resources:
          exec: [{name: once, cmd: [touch, $DIR/applied]}]
          pkg: [{name: d-other}]
        """);
    site.resources("exec: [{name: hook, cmd: [touch, $DIR/refreshed], refreshonly: true}]");
    String script =
        """
        cd $DIR
        %1$s apply script.yaml --prefix other || true
        %1$s shell --prefix prefix -c 'tend:refresh exec[hook]'
        %1$s wait --prefix prefix
        """
            .formatted(ProjectPaths.DISTRIBUTION.resolve("bin/tend"));
    REPOSITORY
        .publish(
            DebPackage.of("d-site", "1").script("postinst", site.expand(script)),
            DebPackage.of("d-other", "1"))
        .updateIndex();
    site.run();

    inBackground("apt-get -qy install d-site");

    awaitSuccess();
    assertThat(site.path("applied")).exists();
    assertThat(site.path("refreshed")).exists();
    assertThat(site.path("output")).content().contains("pkg[d-other]", "until Tend has finished");
  }

  @Test
  void aScriptCanRestartAWaitingTendAndWaitForTheTendThatInstallsIt() throws IOException {
    Path program = ProjectPaths.DISTRIBUTION.resolve("bin/tend");
    String script = "%s; systemctl restart e-tend".formatted(gate("restart"));
    REPOSITORY
        .publish(
            DebPackage.of("e-self", "1").script("postinst", script),
            DebPackage.of("e-site", "1")
                .script(
                    "postinst",
                    site.expand(program + " wait --prefix $DIR/prefix || touch $DIR/refused")))
        .updateIndex();
    site.install(
        "/etc/systemd/system/e-tend.service",
        """
        [Service]
        Type=notify
        ExecStart=%s run $DIR/graph.yaml --prefix $DIR/prefix
        TimeoutSec=infinity
        """
            .formatted(program));
    site.resources("pkg: [{name: e-site}]");
    inBackground("apt-get -qy install e-self");
    awaitGate("restart");
    site.shell("systemctl start e-tend");
    awaitWaiting("pkg[e-site]");

    release("restart");

    awaitSuccess();
    site.tend("wait").finish().succeeded();
    assertThat(site.path("refused")).exists();
    site.shell("dpkg -s e-site | grep 'ok installed'; systemctl stop e-tend");
  }
}
