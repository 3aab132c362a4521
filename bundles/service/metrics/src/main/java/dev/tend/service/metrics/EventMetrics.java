package dev.tend.service.metrics;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Effort;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;

/** Counts and times what happens. Labels hold kinds, and never the names of resources. */
final class EventMetrics implements Observer {
  private static final double[] SECONDS = {
    .0005, .001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 10, 60, 300
  };

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter attempts =
      Counter.builder()
          .name("mgmt_checkapply_total")
          .help("Checks, by whether they could change anything, found something wrong, and failed.")
          .labelNames("kind", "apply", "eventful", "errorful")
          .withoutExemplars()
          .register(registry);
  private final Counter failures =
      Counter.builder()
          .name("mgmt_failures_total")
          .help("Failed attempts. Another attempt follows a soft one.")
          .labelNames("kind", "failure")
          .withoutExemplars()
          .register(registry);
  private final Gauge graphStart =
      Gauge.builder()
          .name("mgmt_graph_start_time_seconds")
          .help("When the graph in force was loaded, in Unix time.")
          .withoutExemplars()
          .register(registry);
  private final Histogram checks =
      histogram("tend_check_duration_seconds", "How long checks took.");
  private final Histogram repairs =
      histogram("tend_repair_latency_seconds", "From the news of drift to the end of its repair.");
  private final StatusGauges gauges;

  EventMetrics(StatusGauges gauges) {
    this.gauges = gauges;
  }

  MetricSnapshots collect() {
    return registry.scrape();
  }

  private Histogram histogram(String name, String help) {
    return Histogram.builder()
        .name(name)
        .help(help)
        .labelNames("kind")
        .classicOnly()
        .classicUpperBounds(SECONDS)
        .withoutExemplars()
        .register(registry);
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
    String apply = String.valueOf(!effort.noop());
    String eventful = String.valueOf(effort.eventful());
    attempts.labelValues(kind, apply, eventful, String.valueOf(effort.failed())).inc();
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
}
