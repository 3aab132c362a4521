package dev.tend.itests.world;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdFleet;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** {@code meta.lock}, and the example of a rolling restart. */
class LocksTest {
  @AutoClose private final EtcdFleet fleet = new EtcdFleet();
  private final TestSite a = fleet.site();
  private final TestSite b = fleet.site();
  private final TestSite c = fleet.site();

  @BeforeEach
  void startEtcd() throws IOException {
    fleet.startEtcd();
  }

  /**
   * Starts a host whose one action lasts until the file "go" exists, and fails unless it is empty.
   */
  private TendProcess act(TestSite site, String name, String lock) throws IOException {
    site.script("act", "echo > acting; until [ -e go ]; do sleep 0.05; done; [ ! -s go ]");
    site.resources("exec: [{name: act, cmd: $DIR/act, cwd: $DIR, meta: {lock: '" + lock + "'}}]");
    return site.start(fleet.as(name, "--host-ttl=5"));
  }

  private static void assertWaits(TestSite site, TendProcess tend) throws IOException {
    tend.awaitLog("lock l: waiting for");
    assertThat(site.tend("status").finish().out()).contains("world: waits for the lock l");
    assertThat(site.path("acting")).doesNotExist();
  }

  private void awaitStatus(TestSite site, String pattern) {
    await()
        .untilAsserted(
            () -> assertThat(site.tend("status").finish().out()).containsPattern(pattern));
  }

  @Test
  void atMostThatManyActAndAKilledHolderKeepsItsLockUntilItIsRetired() throws IOException {
    TendProcess holder = act(a, "a", "l:2");
    act(b, "b", "l:2");
    a.awaitLines("acting", 1);
    b.awaitLines("acting", 1);
    assertWaits(c, act(c, "c", "l:2"));
    assertThat(c.command("tend:locks").succeeded().out()).matches("l: held by (a, b|b, a)\n");
    holder.signal("KILL");
    a.write("go", "");
    await().until(() -> fleet.keys("hosts/a/").isEmpty());
    awaitStatus(c, "held by a since 2\\S+: it has begun to change exec.act.; its Tend is not conn");
    assertThat(c.path("acting")).doesNotExist();
    c.command("cluster:retire a").succeeded();
    c.awaitLines("acting", 1);
    b.write("go", "");
    c.write("go", "");
    await().untilAsserted(() -> assertThat(fleet.keys("locks/")).isEmpty());
  }

  @Test
  void aHolderThatHasNotActedFreesTheLockByDying() throws IOException {
    a.script(
        "guard",
        "echo >> checks; [ $(wc -l < checks) = 1 ] || until [ -e go ]; do sleep 0.05; done");
    a.resources("exec: [{name: e, cmd: 'true', ifcmd: $DIR/guard, cwd: $DIR, meta: {lock: l}}]");
    TendProcess holder = a.start(fleet.as("a", "--host-ttl=2"));
    a.awaitLines("checks", 2);
    assertThat(fleet.keys("locks/")).hasSize(1);
    holder.signal("KILL");
    a.write("go", "");
    await().untilAsserted(() -> assertThat(fleet.keys("locks/")).isEmpty());
  }

  @Test
  void aCommandThatStopsTendKeepsTheLockUntilItsHostIsBackAndInOrder() throws IOException {
    a.script("reboot", "touch rebooted; kill -TERM $(cat prefix/lock)");
    a.resources(
        """
        exec:
        - {name: reboot, cmd: $DIR/reboot, cwd: $DIR, creates: $DIR/rebooted, meta: {lock: l}}
        """);
    a.start(fleet.as("a")).awaitExit();
    b.write("go", "");
    assertWaits(b, act(b, "b", "l"));

    a.apply(fleet.as("a", "--noop")).succeeded();
    a.write("other.yaml", "graph: other");
    a.tend("apply", "other.yaml").with(fleet.as("a")).finish().succeeded();
    awaitStatus(b, "the lock l is held by a since");

    assertThat(a.apply(fleet.as("a")).succeeded().log()).contains("lock l: released");
    b.awaitLines("acting", 1);
  }

  @Test
  void aCanaryThatHasFailedUnderApplyKeepsTheLockUntilItsGraphNoLongerNamesIt() throws IOException {
    a.resources("exec: [{name: health, cmd: 'false', meta: {lock: l}}]");
    a.apply(fleet.as("a", "--host-ttl=2")).failed();
    b.write("go", "");
    TendProcess waiter = act(b, "b", "l");
    await().until(() -> fleet.keys("hosts/a/").isEmpty());
    assertWaits(b, waiter);
    JsonNode holder = b.tend("status", "--json").finish().json().at("/world/locks/holders/0");
    assertThat(holder.required("host").asString()).isEqualTo("a");
    assertThat(holder.required("reason").asString()).isEqualTo("exec[health] failed");

    a.resources("noop: [{name: nothing}]");
    a.apply(fleet.as("a")).succeeded();
    b.awaitLines("acting", 1);
  }

  @Test
  void aFailureKeepsTheLockUntilItIsUnlocked() throws IOException {
    a.write("go", "fail");
    b.write("go", "");
    act(a, "a", "l:1").awaitConverged();
    assertThat(a.tend("status", "--json").finish().json().at("/world/locks/held/0").asString())
        .isEqualTo("l");
    assertWaits(b, act(b, "b", "l:1"));
    assertThat(b.command("tend:unlock l b").failed().log()).contains("b does not hold the lock");
    assertThat(b.command("tend:unlock l:1").succeeded().out()).isEqualTo("l: taken from a\n");
    b.tend("wait").finish().succeeded();
    assertThat(b.path("acting")).exists();
  }

  private List<String> running() throws IOException {
    return List.of(
        String.join("", a.lines("app/running")), String.join("", b.lines("app/running")));
  }

  @Test
  void aRollingRestartStopsAtTheFirstUnhealthyHostAndGoesOnOnceMended() throws IOException {
    String example = ProjectPaths.ROOT.resolve("examples/rolling-restart.yaml").toString();
    TendProcess one = a.tend("run", example, "--var", "dir=$DIR/app").with(fleet.as("a")).start();
    TendProcess other = b.tend("run", example, "--var", "dir=$DIR/app").with(fleet.as("b")).start();
    one.awaitConverged();
    other.awaitConverged();
    assertThat(running()).containsOnly("1.0");

    fleet.world("set", "release", "broken").succeeded();
    await().until(() -> (one.log() + other.log()).contains("unchanged, 1 failed"));
    TestSite spared = running().getFirst().equals("broken") ? b : a;
    assertThat(spared.tend("status").finish().out()).contains("waits for the lock rolling");
    assertThat(running()).containsExactlyInAnyOrder("1.0", "broken");

    fleet.world("set", "release", "1.1").succeeded();
    await().untilAsserted(() -> assertThat(running()).containsOnly("1.1"));
    await().untilAsserted(() -> assertThat(fleet.keys("locks/")).isEmpty());
  }
}
