package dev.tend.service.metrics;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.JsonViews;
import dev.tend.engine.Control;
import dev.tend.engine.Status;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** The present state, which is asked of the engine at each scrape and so is never out of date. */
final class StatusGauges {
  static final String SOFT = "soft";
  static final String HARD = "hard";

  /** Those whose last attempt failed, and will be followed by another. */
  final Set<ResourceId> retried = ConcurrentHashMap.newKeySet();

  private final Control control;
  private final Supplier<List<HostStatus>> hosts;

  StatusGauges(Control control, Supplier<List<HostStatus>> hosts) {
    this.control = control;
    this.hosts = hosts;
  }

  MetricSnapshots collect() {
    try {
      return of(control.status(), hosts.get());
    } catch (Failure ended) {
      return MetricSnapshots.of();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return MetricSnapshots.of();
    }
  }

  private MetricSnapshots of(Status status, List<HostStatus> remote) {
    Map<Labels, Integer> resources = new HashMap<>();
    Map<Labels, Integer> failing = new HashMap<>();
    Map<Labels, Integer> states = new HashMap<>();
    for (Status.State state : Status.State.values()) {
      states.put(Labels.of("state", JsonViews.word(state)), 0);
    }
    Map<String, List<Status.Entry>> byKind =
        status.resources().stream()
            .collect(Collectors.groupingBy(entry -> entry.outcome().id().kind()));
    byKind.forEach((kind, entries) -> {
      resources.put(Labels.of("kind", kind), entries.size());
      failing.put(Labels.of("kind", kind, "failure", SOFT), count(entries, this::isRetried));
      failing.put(
          Labels.of("kind", kind, "failure", HARD),
          count(entries, it -> it.state() == Status.State.FAILED));
    });
    status.resources().stream()
        .collect(Collectors.groupingBy(Status.Entry::state))
        .forEach((state, entries) ->
            states.put(Labels.of("state", JsonViews.word(state)), entries.size()));
    Map<Labels, Integer> healthyHosts = new HashMap<>();
    remote.forEach(
        host -> healthyHosts.put(Labels.of("host", host.name()), host.healthy() ? 1 : 0));
    return MetricSnapshots.of(
        gauge("mgmt_resources", "Resources that are managed.", resources),
        gauge(
            "mgmt_failures",
            "Resources that are failing now. A soft one is being retried.",
            failing),
        gauge("tend_resources", "Resources in each state.", states),
        gauge(
            "tend_remote_host_healthy",
            "Whether a remote host is connected and healthy.",
            healthyHosts),
        booleanGauge(
            "tend_converged", "Whether no check, action or load is under way.", status.converged()),
        booleanGauge(
            "tend_healthy",
            "Whether tend status --check would succeed.",
            status.healthy() && HostStatus.allHealthy(remote)),
        booleanGauge(
            "tend_world_up", "Whether the World answers.", status.world().error().isEmpty()));
  }

  private boolean isRetried(Status.Entry entry) {
    return entry.state() != Status.State.FAILED && retried.contains(entry.outcome().id());
  }

  private static int count(List<Status.Entry> entries, Predicate<Status.Entry> test) {
    return (int) entries.stream().filter(test).count();
  }

  private static GaugeSnapshot booleanGauge(String name, String help, boolean value) {
    return gauge(name, help, Map.of(Labels.EMPTY, value ? 1 : 0));
  }

  private static GaugeSnapshot gauge(String name, String help, Map<Labels, Integer> values) {
    GaugeSnapshot.Builder gauge = GaugeSnapshot.builder().name(name).help(help);
    values.forEach((labels, value) ->
        gauge.dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder().labels(labels).value(value).build()));
    return gauge.build();
  }
}
