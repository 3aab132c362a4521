package dev.tend.engine.execute;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Output;
import dev.tend.engine.spi.Ledger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What one job publishes. An output that may have been made from a secret is secret too. */
public final class JobOutputs {
  private final List<Output> declared;
  private final Predicate<String> tainted;
  private final Map<String, Value> published = new HashMap<>();

  JobOutputs(List<Output> declared, Predicate<String> tainted) {
    this.declared = declared;
    this.tainted = tainted;
  }

  public static Value value(Bytes bytes, boolean secret) {
    String text = bytes.text().orElse(null);
    return text != null
        ? new Value.Text(text, secret, Place.NOWHERE)
        : new Value.Binary(bytes, secret, Place.NOWHERE);
  }

  static Bytes bytes(Value output) {
    return output instanceof Value.Text text
        ? Bytes.utf8(text.text())
        : ((Value.Binary) output).bytes();
  }

  synchronized void publish(String name, Bytes bytes) {
    for (Output output : declared) {
      if (output.name().equals(name)) {
        published.put(
            name, value(bytes, tainted.test(name) || output.storage() == Output.Storage.SECRET));
        return;
      }
    }
    throw new IllegalArgumentException("the kind declares no output \"" + name + "\"");
  }

  synchronized Map<String, Value> published() {
    return Map.copyOf(published);
  }

  /** Whether the kind has outputs that go into the ledger. */
  boolean areKept() {
    for (Output output : declared) {
      if (output.storage() == Output.Storage.KEPT) {
        return true;
      }
    }
    return false;
  }

  /** What goes into the ledger. What was made from a secret goes only if it is needed. */
  synchronized Map<String, Ledger.StoredOutput> toKeep(boolean referenced) {
    Map<String, Ledger.StoredOutput> kept = new HashMap<>();
    for (Output output : declared) {
      Value value = published.get(output.name());
      boolean secret = tainted.test(output.name());
      if (value != null && output.storage() == Output.Storage.KEPT && (referenced || !secret)) {
        kept.put(output.name(), new Ledger.StoredOutput(bytes(value), secret));
      }
    }
    return kept;
  }
}
