package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Site;
import dev.tend.itests.harness.Waiting;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Data that was stored in plain text on loopback, as 0.1.0 did by default, opens under TLS. */
@ResourceLock(Hosts.LANE_B)
class PlaintextDataTest {
  private static final String OPEN = "--allow-plaintext";

  @AutoClose private final Hosts hosts = new Hosts();

  @Test
  void threeMembersThatWereKilledTogetherMeetAgain() throws IOException {
    Host first = hosts.add("a");
    // This one's members are in a snapshot, and those of the others in their logs.
    Host second = hosts.add("b").seededBy(first).with("--etcd-binary", "$DIR/snapshotting");
    second.site.script("snapshotting", "exec etcd \"$@\" --snapshot-count=5");
    List<Host> all = List.of(first, second, hosts.add("c").seededBy(first));
    for (Host host : all) {
      host.with(OPEN).start();
    }
    first.awaitVoters("a", "b", "c");
    first.set("key", "kept");
    second.site.awaitShell("ls prefix/world/etcd/data/member/snap | grep -c -m1 'snap$'", "1");
    List<Long> servers = all.stream().flatMap(host -> host.servers().stream()).toList();
    first.site.shell(
        "kill -KILL"
            + all.stream().map(host -> " " + host.tend().pid()).collect(Collectors.joining()));
    servers.forEach(Waiting::awaitEnd);

    for (Host host : all) {
      host.tend().awaitExit();
      forgetWhatTheFirstReleaseDidNotStore(host);
      host.without(OPEN).start();
    }

    for (Host host : all) {
      host.awaitVoters("a", "b", "c");
      host.awaitString("key", "kept");
      assertThat(host.tend().log()).doesNotContain("starting a new cluster", "joining");
    }
    assertThat(first.status().findValues("client_urls").toString()).doesNotContain("http:");
  }

  @Test
  void loneMemberServesItsDataToAPassWithNoFlags() throws IOException {
    Host host = hosts.add("a").with(OPEN).start();
    host.set("key", "kept");
    host.stop();
    forgetWhatTheFirstReleaseDidNotStore(host);
    host.site.resources("file: [{name: $DIR/copy, content: !world key}]");

    host.site.tend("apply", Site.GRAPH).finish().succeeded();

    assertThat(host.site.path("copy")).hasContent("kept");
  }

  private static void forgetWhatTheFirstReleaseDidNotStore(Host host) {
    Path file = host.site.path("prefix/world/etcd/cluster.json");
    ObjectNode stored = (ObjectNode) JsonMapper.shared().readTree(file);
    stored.remove(
        List.of(
            "allow-plaintext", "scheme", "hostname", "client-urls", "server-urls", "etcd-binary"));
    JsonMapper.shared().writeValue(file, stored);
  }
}
