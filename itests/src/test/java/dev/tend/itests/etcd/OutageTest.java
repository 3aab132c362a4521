package dev.tend.itests.etcd;

import static dev.tend.itests.harness.Polling.await;
import static dev.tend.itests.harness.TestSite.GRAPH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.world.Store;
import dev.tend.itests.harness.EtcdServer;
import dev.tend.itests.harness.FaultyTcpProxy;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import dev.tend.world.etcd.GrpcConnector;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The distribution, on an etcd that someone else runs and that cannot always be reached. */
class OutageTest {
  private static final String COLLECTOR =
      """
      graph: collector
      resources:
        file: [{name: $DIR/in/, purge: true}]
      collect: [{kind: file, pattern: $DIR/in/}]
      """;

  @AutoClose private final TestSite a = new TestSite();
  @AutoClose private final TestSite b = new TestSite();
  @AutoClose private final TestSite c = new TestSite();
  @AutoClose private final EtcdServer server = new EtcdServer();
  @AutoClose private final FaultyTcpProxy proxy = new FaultyTcpProxy(server.url());

  private static String[] as(String hostname, URI seed) {
    return new String[] {
      "--hostname=" + hostname,
      "--no-server",
      "--seeds=" + seed,
      "--allow-plaintext",
      "--host-ttl=600"
    };
  }

  private void export(TestSite site, String hostname, String files) throws IOException {
    site.resources("file: [" + files + "]");
    site.apply(as(hostname, server.url())).succeeded();
  }

  private TendProcess collect(URI seed) throws IOException {
    c.write(GRAPH, COLLECTOR);
    return c.start(as("c", seed));
  }

  private void awaitCollected(String names) {
    await().untilAsserted(() -> assertThat(c.shell("ls in | xargs")).isEqualTo(names));
  }

  private JsonNode status() throws IOException {
    return c.tend("status", "--json").finish().succeeded().json();
  }

  @Test
  void aCollectorThatWasCutOffCatchesUpAcrossACompaction() throws IOException {
    server.start();
    export(a, "a", "{name: '@@/kept'}, {name: '@@/deleted'}");
    TendProcess collector = collect(proxy.url());
    awaitCollected("deleted kept");

    proxy.cut();
    collector.awaitLog("unreachable");
    export(a, "a", "{name: '@@/kept'}, {name: '@@/added'}");
    server.compact();
    assertThat(c.shell("ls in | xargs")).isEqualTo("deleted kept");
    proxy.restore();

    awaitCollected("added kept");
    export(a, "a", "{name: '@@/kept'}, {name: '@@/added'}, {name: '@@/third'}");
    awaitCollected("added kept third");
    assertThat(collector.stop().succeeded().log())
        .doesNotContainIgnoringCase("grpc")
        .doesNotContainIgnoringCase("netty")
        .doesNotContain("WARNING");
  }

  @Test
  void aClashNamesBothHostsUntilOneIsRetired() throws IOException {
    server.start();
    export(a, "old-web", "{name: '@@/site', content: old}");
    export(b, "new-web", "{name: '@@/site', content: new}");
    collect(server.url()).awaitConverged();
    assertThat(c.tend("status", "--check").finish().failed().out())
        .containsPattern("new-web.*old-web|old-web.*new-web");
    assertThat(c.path("in/site")).doesNotExist();

    b.tend("cluster", "retire", "old-web", "--seeds=" + server.url(), "--allow-plaintext")
        .finish()
        .succeeded();

    c.awaitContent("in/site", "new");
    c.tend("wait").finish().succeeded();
  }

  @Test
  void whileEtcdIsDownTheLastKnownStateHoldsAcrossARestartAndLocksWait() throws IOException {
    server.start();
    export(a, "a", "{name: '@@/shared', content: shared}");
    c.write(
        GRAPH,
        """
        graph: collector
        resources:
          file:
          - {name: $DIR/in/, purge: true}
          - {name: $DIR/local, content: local}
          - {name: $DIR/hosts, content: !text "{% for name in hosts %}{{ name }};{% endfor %}"}
          - {name: $DIR/locked, content: locked, meta: {lock: "rolling:1"}}
        collect: [{kind: file, pattern: $DIR/in/}]
        """);
    TendProcess first = c.run(as("c", server.url()));
    c.awaitContent("hosts", "a;c;");
    c.awaitContent("locked", "locked");

    server.kill();
    first.awaitLog("unreachable");
    c.write("locked", "spoiled");
    c.overwriteAndAwaitRepair("local");
    c.overwriteAndAwaitRepair("in/shared");
    first.stop().succeeded();

    c.shell("rm local hosts in/shared");
    c.start(as("c", server.url()));
    c.awaitContent("local", "local");
    c.awaitContent("in/shared", "shared");
    c.awaitContent("hosts", "a;c;");
    await()
        .untilAsserted(() -> {
          JsonNode status = status();
          assertThat(status.at("/world/error").asString("")).contains("refuses connections");
          assertThat(status.at("/world/locks/awaited/0").asString("")).isEqualTo("rolling");
          assertThat(status.required("healthy").asBoolean()).isFalse();
        });
    assertThat(c.path("locked")).hasContent("spoiled");

    server.start();
    c.awaitContent("locked", "locked");
    c.tend("wait").finish().succeeded();
  }

  @Test
  void aThousandExportsAreReplacedAtOnceEvenIfTheExporterIsCutOffHalfway() throws Exception {
    server.start();
    export(a, "a", thousand("old", 0));
    collect(server.url()).awaitConverged();
    awaitContents("1000 old");

    proxy.cutAfter(500_000);
    a.resources("file: [" + thousand("new", 500) + "]");
    a.start(as("a", proxy.url())).awaitLog("unreachable");
    try (Store store = new GrpcConnector().connect(List.of(server.url()), Optional.empty())) {
      assertThat(store.read("/tend/v1/hosts/a/exports/").entries()).hasSizeBetween(1100, 2400);
    }
    // Whoever has seen this has seen all that was written before it.
    export(b, "b", "{name: '@@/marker', content: \"marker\\n\"}");
    c.awaitContent("in/marker", "marker\n");
    c.tend("wait").finish().succeeded();
    assertThat(contents()).isEqualTo("1 marker 1000 old");

    proxy.restore();
    awaitContents("1 marker 1000 new 500 old");
    c.tend("wait").finish().failed();
    c.command("tend:approve").succeeded();
    awaitContents("1 marker 1000 new");
  }

  private static String thousand(String word, int first) {
    return IntStream.range(first, first + 1000)
        .mapToObj(i -> "{name: '@@/%d', content: \"%-1000s\\n\"}".formatted(i, word))
        .collect(Collectors.joining(",\n  "));
  }

  private String contents() throws IOException {
    return c.shell("cat in/* 2>/dev/null | sort | uniq -c | xargs");
  }

  private void awaitContents(String counts) {
    await().untilAsserted(() -> assertThat(contents()).isEqualTo(counts));
  }

  @Test
  void aSeedThatComesUpLateIsWaitedForAndNothingIsPurgedMeanwhile() throws IOException {
    a.resources("file: [{name: '@@/late', content: late}, {name: $DIR/local, content: local}]");
    a.start(as("a", server.url()));
    c.write("in/earlier", "");
    collect(server.url());
    a.awaitContent("local", "local");
    await()
        .untilAsserted(() ->
            assertThat(c.tend("status", "--json").finish().out())
                .contains("refuses connections", "/in/"));
    assertThat(c.path("in/earlier")).exists();

    server.start();

    awaitCollected("late");
    a.tend("wait").finish().succeeded();
  }

  @Test
  void seedsComeFromTheEnvironmentInAnySpelling() throws IOException {
    server.start();
    proxy.cut();
    a.resources("file: [{name: '@@/one'}]");
    a.tend("apply", GRAPH, "--hostname=a", "--allow-plaintext")
        .env("TEND_SEEDS", proxy.url() + "; " + server.url() + "/,")
        .env("MGMT_SEEDS", "outranked")
        .finish()
        .succeeded();
    c.write(GRAPH, COLLECTOR);
    c.tend("apply", GRAPH, "--hostname=c", "--allow-plaintext")
        .env("MGMT_SEEDS", server.url().toString())
        .finish()
        .succeeded();
    assertThat(c.path("in/one")).exists();
  }

  @Test
  void noStreamWatchKeepsTheFirstExportsAndNoConfigWatchFollowsThem() throws IOException {
    server.start();
    export(a, "a", "{name: '@@/one', content: first}");
    b.write(GRAPH, COLLECTOR);
    c.write(GRAPH, COLLECTOR);
    b.tend("run", GRAPH, "--no-stream-watch").with(as("b", server.url())).start();
    c.tend("run", GRAPH, "--no-config-watch").with(as("c", server.url())).start();
    b.awaitContent("in/one", "first");
    c.awaitContent("in/one", "first");

    export(a, "a", "{name: '@@/one', content: second}");

    c.awaitContent("in/one", "second");
    b.tend("wait").finish().succeeded();
    assertThat(b.path("in/one")).hasContent("first");
  }
}
