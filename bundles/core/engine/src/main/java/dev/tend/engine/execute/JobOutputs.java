package dev.tend.engine.execute;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Output;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.record.OutputValues;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.spi.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/** What one job publishes. An output that may have been made from a secret is secret too. */
final class JobOutputs {
  private final Job job;
  private final List<Output> declared;
  private final Map<String, Value> published = new HashMap<>();

  JobOutputs(Job job) {
    this.job = job;
    InstalledKind<?> kind = job.step().kind();
    declared = kind == null ? List.of() : kind.outputs();
  }

  private boolean mayDeriveFromSecret(String name) {
    return Objects.requireNonNull(job.step().kind()).mayDeriveFrom(job.secrets(), name);
  }

  synchronized void publish(String name, Bytes bytes) {
    for (Output output : declared) {
      if (output.name().equals(name)) {
        boolean secret = mayDeriveFromSecret(name) || output.storage() == Output.Storage.SECRET;
        published.put(name, OutputValues.of(bytes, secret));
        return;
      }
    }
    throw new IllegalArgumentException("the kind declares no output \"" + name + "\"");
  }

  synchronized Map<String, Value> published() {
    return Map.copyOf(published);
  }

  /** Whether the kind has outputs that go into the ledger. */
  boolean areStored() {
    for (Output output : declared) {
      if (output.storage() == Output.Storage.KEPT) {
        return true;
      }
    }
    return false;
  }

  /** The outputs to store in the ledger. A secret one is stored only if a resource reads it. */
  synchronized Map<String, Ledger.StoredOutput> toStore(Predicate<String> isRead) {
    Map<String, Ledger.StoredOutput> kept = new HashMap<>();
    for (Output output : declared) {
      Value value = published.get(output.name());
      boolean secret = mayDeriveFromSecret(output.name());
      if (value != null
          && output.storage() == Output.Storage.KEPT
          && (!secret || isRead.test(output.name()))) {
        kept.put(output.name(), new Ledger.StoredOutput(OutputValues.bytesOf(value), secret));
      }
    }
    return kept;
  }
}
