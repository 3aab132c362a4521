package dev.tend.service.remote.child;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.engine.Status;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusReporterTest {
  private static Status convergedWith(Optional<String> worldProblem) {
    Status.WorldState world =
        new Status.WorldState(
            "etcd",
            "web1",
            Optional.empty(),
            worldProblem,
            List.of(),
            false,
            List.of(),
            List.of(),
            List.of());
    return new Status(
        "yaml",
        true,
        Optional.empty(),
        List.of(),
        List.of(),
        List.of(),
        world,
        Optional.empty(),
        Optional.empty());
  }

  @Test
  void aHealthyHostHasSucceeded() {
    assertThat(StatusReporter.describe(convergedWith(Optional.empty())).words())
        .startsWith("true", "true", "false");
  }

  @Test
  void aProblemWithItsPartInTheWorldMakesAHostUnhealthyAndIsNamed() {
    List<String> words =
        StatusReporter.describe(convergedWith(Optional.of("its etcd cannot start\nlog"))).words();

    assertThat(words).startsWith("true", "false", "false");
    assertThat(words.getLast()).endsWith("; its etcd cannot start");
  }
}
