package dev.tend.itests.cluster;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Five hosts with mutual TLS, each in a network namespace, write and take turns at a lock. */
@ResourceLock(ClusterHosts.LANE_A)
class FiveHostsTest {
  private static final String[] NAMES = {"h1", "h2", "h3", "h4", "h5"};

  private final ClusterHosts hosts = new ClusterHosts();
  @AutoClose private final TestSite shared = new TestSite();
  @AutoClose private final NamespaceNetwork network = new NamespaceNetwork(shared);
  private final List<ClusterHost> all = new ArrayList<>();
  private final Map<ClusterHost, ContinuousWriter> scribes = new HashMap<>();

  /** Before the shared folder goes, which the hosts write to. */
  @AfterEach
  void stopHosts() throws IOException {
    try (hosts) {
      for (ContinuousWriter writer : scribes.values()) {
        writer.close();
      }
    }
  }

  @Test
  void surviveKilledLeaderAndPartitionWithNoWriteLostAndNoLockHeldTwice() throws IOException {
    form();
    awaitProgress(all);

    ClusterHost killed = leader();
    // It holds the lock for a second after its turn, so it most often dies with it.
    int turnsSoFar = shared.lines("turns").size();
    await().until(() -> shared.lines("turns").lastIndexOf("leave " + killed.name) >= turnsSoFar);
    killed.kill();
    awaitProgress(allBut(List.of(killed)));
    killed.start().awaitVoters(NAMES);

    ClusterHost leader = leader();
    List<ClusterHost> minority = List.of(leader, allBut(List.of(leader)).getFirst());
    List<Integer> machines = minority.stream().map(host -> all.indexOf(host) + 1).toList();
    network.cutOff(machines);
    awaitProgress(allBut(minority));
    for (ClusterHost host : minority) {
      ContinuousWriter writer = scribeOf(host);
      int refusals = writer.refusals();
      List<String> acknowledged = writer.acknowledged();
      await().until(() -> writer.refusals() > refusals);
      assertThat(writer.acknowledged()).isEqualTo(acknowledged);
    }
    network.heal(machines);
    awaitProgress(all);
    leader.awaitVoters(NAMES);

    scribes.values().forEach(ContinuousWriter::stop);
    List<String> written =
        scribes.values().stream()
            .flatMap(writer -> writer.acknowledged().stream())
            .map(key -> key + " = x")
            .toList();
    for (ClusterHost host : all) {
      ClusterHost.awaitSlowly()
          .untilAsserted(
              () -> assertThat(host.site.askShell("world:ls").lines()).containsAll(written));
    }
    List<String> turns = shared.lines("turns");
    for (int i = 0; i + 1 < turns.size(); i += 2) {
      assertThat(turns.get(i)).startsWith("enter ");
      assertThat(turns.get(i + 1))
          .as("line %d of %s", i + 2, turns)
          .isEqualTo(turns.get(i).replace("enter", "leave"));
    }
  }

  private void form() throws IOException {
    network.build(NAMES.length);
    TendCommand init = shared.tend("cluster", "init", "pki");
    for (int machine = 1; machine <= NAMES.length; machine++) {
      String name = NAMES[machine - 1];
      String url = "https://" + NamespaceNetwork.address(machine);
      init.with(name + "=" + NamespaceNetwork.address(machine));
      ClusterHost host =
          hosts
              .add(new ClusterHost(name, url + ":2379", url + ":2380"))
              .under(network.enter(machine));
      host.with("--host-ttl", "5", "--credentials", shared.path("pki/hosts/" + name).toString());
      host.site.resources(
          """
          timer:
          - {name: tick, interval: 1, notify: 'exec[turn]'}
          exec:
          - name: turn
            cmd: [sh, -c, 'echo enter $0 >>$1; sleep 0.15; echo leave $0 >>$1', %s, %s]
            meta: {lock: 'turn:1'}
          """
              .formatted(name, shared.path("turns")));
      all.add(all.isEmpty() ? host : host.seededBy(all.getFirst()));
    }
    init.finish().succeeded();
    for (ClusterHost host : all) {
      host.start();
    }
    all.getFirst().awaitVoters(NAMES);
    all.forEach(host -> scribes.put(host, new ContinuousWriter(host)));
  }

  /** Waits until each has had writes acknowledged, and has had turns, from now on. */
  private void awaitProgress(List<ClusterHost> some) throws IOException {
    Map<ClusterHost, Integer> writes = new HashMap<>();
    some.forEach(host -> writes.put(host, scribeOf(host).acknowledged().size()));
    int lines = shared.lines("turns").size();
    writes.forEach((host, before) ->
        await()
            .untilAsserted(() -> {
              unlockIfKeptBy(allBut(some), host);
              assertThat(scribeOf(host).acknowledged())
                  .as(host.tend().log())
                  .hasSizeGreaterThan(before + 2);
              assertThat(shared.lines("turns").stream().skip(lines))
                  .as(host.tend().log())
                  .contains("enter " + host.name);
            }));
  }

  /** A host that is lost during its turn keeps the lock, until an operator takes it away. */
  private static void unlockIfKeptBy(List<ClusterHost> lost, ClusterHost waiting)
      throws IOException {
    String last =
        waiting
            .tend()
            .log()
            .lines()
            .filter(line -> line.startsWith("lock turn:"))
            .reduce("", (_, later) -> later);
    for (ClusterHost host : lost) {
      if (last.contains("waiting for " + host.name) && last.contains("is not connected")) {
        var _ = waiting.site.command("tend:unlock turn " + host.name);
      }
    }
  }

  private ContinuousWriter scribeOf(ClusterHost host) {
    return Objects.requireNonNull(scribes.get(host));
  }

  private ClusterHost leader() throws IOException {
    return all.get(List.of(NAMES).indexOf(all.getFirst().leader()));
  }

  private List<ClusterHost> allBut(List<ClusterHost> some) {
    return all.stream().filter(host -> !some.contains(host)).toList();
  }
}
