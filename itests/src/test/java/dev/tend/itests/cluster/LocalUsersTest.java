package dev.tend.itests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.OnTestHost;
import dev.tend.itests.harness.TendCommand;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestHost;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Root and another user on one machine, with the default ports and places. */
@OnTestHost
class LocalUsersTest {
  private static final String SEEDS = "--seeds=http://127.0.0.1:2379";

  @AutoClose
  private static final TestHost host = TestHost.boot("base", EtcdServer.boundIntoTestHost());

  @AutoClose private final TestSite collector = host.site();
  @AutoClose private final TestSite exporter = host.site();

  @Test
  void eachUsersTendsFindEachOtherAndTrustNoOtherUsers() throws IOException {
    host.shell(
        """
        useradd -m op
        echo '{graph: op, resources: {file: [{name: "@@/srv/from-op", content: x}]}}' > /home/op/op.yaml
        """);
    collector.write(TestSite.GRAPH, "graph: collector\ncollect: [{kind: file}]");
    exporter.resources("file: [{name: '@@/srv/from-root', content: x}]");
    // A service has no home, and sudo may keep that of its caller.
    TendCommand service =
        collector
            .tend("run", TestSite.GRAPH, "--world=etcd", "--hostname=collector")
            .after("unset HOME");
    TendCommand sudo =
        exporter
            .tend("apply", TestSite.GRAPH, SEEDS, "--hostname=exporter")
            .env("HOME", "/home/op")
            .env("XDG_STATE_HOME", "/home/op/.local/state");

    TendProcess roots = service.start().awaitConverged();
    assertThat(asOp("apply", "op.yaml", SEEDS).finish().failed().log()).contains("is not trusted");
    sudo.finish().succeeded();
    collector.awaitShell("echo /srv/from-*", "/srv/from-root");
    roots.stop().succeeded();

    asOp("run", "op.yaml", "--world=etcd").start().awaitConverged();
    assertThat(collector.apply(SEEDS).failed().log()).contains("is not trusted");
    assertThat(host.shell("echo /srv/from-*")).isEqualTo("/srv/from-root");
  }

  private TendCommand asOp(String... words) {
    return exporter
        .tend(words)
        .withoutPrefixFlag()
        .after(
            """
            cd /home/op; export HOME=/home/op; unset TEND_PREFIX
            set -- setpriv --reuid=op --regid=op --clear-groups "$@"
            """);
  }
}
