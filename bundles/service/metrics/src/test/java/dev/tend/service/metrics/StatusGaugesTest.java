package dev.tend.service.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Outcome;
import dev.tend.engine.Status;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusGaugesTest {

  private static Status.Entry entry(String name, Status.State state) {
    boolean failed = state == Status.State.FAILED;
    Outcome.Result result = failed ? Outcome.Result.FAILED : Outcome.Result.UNCHANGED;
    var outcome =
        new Outcome(
            new ResourceId("noop", name),
            result,
            Optional.empty(),
            List.of(),
            false,
            false,
            false,
            failed ? "broke" : "",
            "");
    return new Status.Entry(state, outcome, false);
  }

  private static Status status(Status.Entry... entries) {
    var world =
        new Status.WorldState(
            "local",
            "h",
            Optional.empty(),
            Optional.empty(),
            List.of(),
            false,
            List.of(),
            List.of(),
            List.of());
    return new Status(
        "yaml",
        true,
        Optional.empty(),
        List.of(entries),
        List.of(),
        List.of(),
        world,
        Optional.empty(),
        Optional.empty());
  }

  @Test
  void aRetriedResourceIsASoftFailureUntilItHasFailedForGood() throws IOException {
    StatusGauges gauges = new StatusGauges(null, List::of);
    gauges.setRetried(new ResourceId("noop", "retried"), true);
    gauges.setRetried(new ResourceId("noop", "bad"), true);
    Status status =
        status(
            entry("retried", Status.State.PENDING),
            entry("bad", Status.State.FAILED),
            entry("fine", Status.State.OK));
    ByteArrayOutputStream text = new ByteArrayOutputStream();

    PrometheusTextFormatWriter.create().write(text, gauges.of(status, List.of()));

    assertThat(text.toString(UTF_8).lines())
        .contains(
            "mgmt_resources{kind=\"noop\"} 3.0",
            "mgmt_failures{failure=\"soft\",kind=\"noop\"} 1.0",
            "mgmt_failures{failure=\"hard\",kind=\"noop\"} 1.0",
            "tend_resources{state=\"ok\"} 1.0",
            "tend_resources{state=\"missing-kind\"} 0.0",
            "tend_healthy 0.0");
  }
}
