package dev.tend.service.metrics;

import com.sun.net.httpserver.HttpServer;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.spi.MonitoringServer;
import dev.tend.engine.Effort;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;

/** Counts and times what happens. Labels hold kinds, and never the names of resources. */
final class MetricsServer implements MonitoringServer {
  private static final double[] SECONDS = {
    .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60, 300
  };

  private final StatusGauges gauges;
  private final Counter attempts;
  private final Counter failures;
  private final Gauge graphStart;
  private final Histogram checks;
  private final Histogram repairs;
  private final HttpServer server;

  MetricsServer(StatusGauges gauges, InetSocketAddress address) throws IOException {
    PrometheusRegistry registry = new PrometheusRegistry();
    this.gauges = gauges;
    attempts =
        Counter.builder()
            .name("mgmt_checkapply_total")
            .help(
                "Checks, by whether they could change anything, found something wrong, and failed.")
            .labelNames("kind", "apply", "eventful", "errorful")
            .withoutExemplars()
            .register(registry);
    failures =
        Counter.builder()
            .name("mgmt_failures_total")
            .help("Failed attempts. Another attempt follows a soft one.")
            .labelNames("kind", "failure")
            .withoutExemplars()
            .register(registry);
    graphStart =
        Gauge.builder()
            .name("mgmt_graph_start_time_seconds")
            .help("When the graph in force was loaded, in Unix time.")
            .withoutExemplars()
            .register(registry);
    checks = histogram("tend_check_duration_seconds", "How long checks took.").register(registry);
    repairs =
        histogram("tend_repair_latency_seconds", "From the news of drift to the end of its repair.")
            .register(registry);
    server = MetricsEndpoint.start(address, List.of(registry::scrape, gauges::collect));
  }

  private static Histogram.Builder histogram(String name, String help) {
    return Histogram.builder()
        .name(name)
        .help(help)
        .labelNames("kind")
        .classicOnly()
        .classicUpperBounds(SECONDS)
        .withoutExemplars();
  }

  @Override
  public void switched(Outline graph) {
    graphStart.set(System.currentTimeMillis() / 1e3);
    // A counter that appears with its first failure would show no increase.
    for (String kind : graph.resources().stream().map(ResourceId::kind).distinct().toList()) {
      failures.initLabelValues(kind, StatusGauges.SOFT);
      failures.initLabelValues(kind, StatusGauges.HARD);
    }
  }

  @Override
  public void measured(Effort effort) {
    String kind = effort.id().kind();
    attempts
        .labelValues(
            kind,
            String.valueOf(!effort.noop()),
            String.valueOf(effort.eventful()),
            String.valueOf(effort.failed()))
        .inc();
    checks.labelValues(kind).observe(effort.check().toNanos() / 1e9);
    effort.repair().ifPresent(time -> repairs.labelValues(kind).observe(time.toNanos() / 1e9));
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    failures.labelValues(failure.id().kind(), StatusGauges.SOFT).inc();
    gauges.setRetried(failure.id(), true);
  }

  @Override
  public void finished(Outcome outcome) {
    gauges.setRetried(outcome.id(), false);
    if (outcome.result() == Outcome.Result.FAILED) {
      failures.labelValues(outcome.id().kind(), StatusGauges.HARD).inc();
    }
  }

  @Override
  public String path() {
    return MetricsEndpoint.PATH;
  }

  @Override
  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
