package dev.tend.itests.show;

import static dev.tend.itests.harness.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code --prometheus} and {@code --log-format json}. */
class MetricsTest {
  @AutoClose private final TestSite site = new TestSite();

  @Test
  void metricsFollowFailureRetryAndRepairAndSatisfyPromtool() throws Exception {
    site.resources(
        """
        file:
        - {name: "a\\"\\n", path: $DIR/a, content: a}
        - {name: hard, path: $DIR/b, source: $DIR/ready}
        exec: [{name: soft, cmd: test -e $DIR/ready, meta: {retry: -1, delay: 100}}]
        """);
    TendProcess tend =
        site.start("--prometheus", "--prometheus-listen", "127.0.0.1:0").awaitLog("metrics at ");
    String url = tend.log().replaceAll("(?s).*metrics at (\\S+).*", "$1");
    awaitMetrics(
        url,
        "mgmt_resources{kind=\"file\"} 2.0",
        "mgmt_failures{failure=\"soft\",kind=\"exec\"} 1.0",
        "mgmt_failures{failure=\"hard\",kind=\"file\"} 1.0",
        "mgmt_checkapply_total{apply=\"true\",errorful=\"false\",eventful=\"true\",kind=\"file\"} 1.0",
        "tend_converged 0.0",
        "tend_world_up 1.0");

    site.write("ready", "b");
    tend.awaitConverged();
    site.overwriteAndAwaitRepair("a");
    awaitMetrics(
        url,
        "mgmt_failures{failure=\"soft\",kind=\"exec\"} 0.0",
        "mgmt_failures{failure=\"hard\",kind=\"file\"} 0.0",
        "mgmt_failures_total{failure=\"hard\",kind=\"file\"} 1.0",
        "tend_resources{state=\"ok\"} 3.0",
        "tend_healthy 1.0");
    String text = HttpRequests.get(url).body();
    assertThat(valueOf("tend_repair_latency_seconds_sum{kind=\"file\"}", text)).isPositive();
    assertThat(valueOf("tend_check_duration_seconds_sum{kind=\"file\"}", text)).isPositive();
    assertThat(valueOf("mgmt_graph_start_time_seconds", text))
        .isBetween(1e9, System.currentTimeMillis() / 1e3);
    site.write("metrics", text);
    assertThat(site.shell("promtool check metrics < metrics")).isEmpty();

    String taken = URI.create(url).getAuthority();
    assertThat(
            site.tend("run", TestSite.GRAPH, "--prometheus-listen", taken, "--prefix", "other")
                .finish()
                .failed()
                .log())
        .contains("cannot listen on " + taken);
  }

  private static void awaitMetrics(String url, String... lines) {
    await().untilAsserted(() -> assertThat(HttpRequests.get(url).body().lines()).contains(lines));
  }

  private static double valueOf(String metric, String text) {
    String line = text.lines().filter(it -> it.startsWith(metric + " ")).findFirst().orElseThrow();
    return Double.parseDouble(line.substring(metric.length()));
  }

  @Test
  void eachLineOfAJsonLogIsOneObject() throws IOException {
    site.resources("exec: [{name: \"a\\nb\", cmd: 'echo said; exit 3', shell: /bin/sh}]");
    List<JsonNode> lines =
        site.tend("run", TestSite.GRAPH, "-t", "0", "--log-format", "json")
            .finish()
            .failed()
            .log()
            .lines()
            .map(JsonMapper.shared()::readTree)
            .toList();
    assertThat(lines)
        .allSatisfy(line -> assertThat(Instant.parse(line.get("time").asString())).isInThePast());
    assertThat(lines)
        .filteredOn(line -> line.get("origin").asString().equals("exec[a\nb]"))
        .extracting(line -> line.get("level").asString())
        .containsExactly("error", "info");

    site.resources("nosuch: [{name: a}]");
    assertThat(
            JsonMapper.shared()
                .readTree(site.apply("--log-format=json").failed().log())
                .get("level")
                .asString())
        .isEqualTo("error");
  }
}
