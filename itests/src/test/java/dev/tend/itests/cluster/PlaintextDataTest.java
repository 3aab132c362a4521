package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.Polling;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Data that was stored in plain text on loopback, as 0.1.0 did by default, opens under TLS. */
@ResourceLock(ClusterHosts.LANE_B)
class PlaintextDataTest {
  private static final String OPEN = "--allow-plaintext";

  @AutoClose private final ClusterHosts hosts = new ClusterHosts();

  @Test
  void threeMembersThatWereKilledTogetherMeetAgain() throws IOException {
    ClusterHost first = hosts.add("a");
    // This one's members are in a snapshot, and those of the others in their logs.
    ClusterHost second = hosts.add("b").seededBy(first).with("--etcd-binary", "$DIR/snapshotting");
    second.site.script("snapshotting", "exec etcd \"$@\" --snapshot-count=5");
    List<ClusterHost> all = List.of(first, second, hosts.add("c").seededBy(first));
    for (ClusterHost host : all) {
      host.with(OPEN).start();
    }
    first.awaitVoters("a", "b", "c");
    first.set("key", "kept");
    second.site.awaitShell("ls prefix/world/etcd/data/member/snap | grep -c -m1 'snap$'", "1");
    List<Long> servers = all.stream().flatMap(host -> host.servers().stream()).toList();
    first.site.shell(
        "kill -KILL"
            + all.stream().map(host -> " " + host.tend().pid()).collect(Collectors.joining()));
    servers.forEach(Polling::awaitEnd);

    for (ClusterHost host : all) {
      host.tend().awaitExit();
      forgetWhatTheFirstReleaseDidNotStore(host);
      host.without(OPEN).start();
    }

    for (ClusterHost host : all) {
      host.awaitVoters("a", "b", "c");
      host.awaitString("key", "kept");
      assertThat(host.tend().log()).doesNotContain("starting a new cluster", "joining");
    }
    assertThat(first.status().findValues("client_urls").toString()).doesNotContain("http:");
  }

  @Test
  void loneMemberWithALongAndTornLogServesItsDataToAPassWithNoFlags() throws IOException {
    ClusterHost host = hosts.add("a").with(OPEN).start();
    host.awaitVoters("a");
    host.site.shell(
        """
        until test -e prefix/world/etcd/data/member/wal/0000000000000001-*; do
          head -c 1500000 /dev/zero | etcdctl --endpoints=%s --command-timeout=1m put ballast
        done
        """
            .formatted(host.clientUrl));
    host.set("key", "kept");
    host.stop();
    tearLog(host);
    forgetWhatTheFirstReleaseDidNotStore(host);
    host.site.resources("file: [{name: $DIR/copy, content: !world key}]");

    host.site.tend("apply", TestSite.GRAPH).finish().succeeded();

    assertThat(host.site.path("copy")).hasContent("kept");
  }

  /** Adds the start of a frame of 64 bytes, as a crash in the middle of a write leaves it. */
  private static void tearLog(ClusterHost host) throws IOException {
    Path file =
        host.site.path(host.site.shell("ls " + host.data() + "/member/wal/*.wal | tail -1"));
    ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file)).order(ByteOrder.LITTLE_ENDIAN);
    int end = log.limit();
    while (log.getLong(end - Long.BYTES) == 0) {
      end -= Long.BYTES;
    }
    Files.write(file, log.putLong(end, 64).putLong(end + Long.BYTES, -1).array());
  }

  private static void forgetWhatTheFirstReleaseDidNotStore(ClusterHost host) {
    Path file = host.site.path("prefix/world/etcd/cluster.json");
    ObjectNode stored = (ObjectNode) JsonMapper.shared().readTree(file);
    stored.remove(
        List.of(
            "allow-plaintext", "scheme", "hostname", "client-urls", "server-urls", "etcd-binary"));
    JsonMapper.shared().writeValue(file, stored);
  }
}
