package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Observer;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.spi.ChangeHistory;
import dev.tend.engine.spi.Ledger;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The engine's way to the ledger. No write blocks; each gives a future for {@link
 * BatchingWriter#await}.
 */
public final class LedgerAccess {
  public final Ledger ledger;
  final SelfHealingHistory history;
  private final boolean readOnly;
  private final BatchingWriter<Ledger.Write> ledgerWriter;
  private final BatchingWriter<ChangeHistory.Write> historyWriter;
  private final AtomicLong lastEvent = new AtomicLong();

  /** The scope of the last graph loaded, which may not be in force yet. Only the loader uses it. */
  private @Nullable String acceptedScope;

  private volatile @Nullable String scope;
  private volatile boolean opened;

  /** One that only reads takes each write as made. */
  public LedgerAccess(Ledger ledger, boolean readOnly, Observer observer) {
    this.ledger = ledger;
    this.readOnly = readOnly;
    ledgerWriter = new BatchingWriter<>("tend-ledger", ledger::write, observer);
    history = new SelfHealingHistory(ledger.history(), readOnly, observer);
    historyWriter = new BatchingWriter<>("tend-history", history::write, observer);
  }

  /** Reads what the scheduler needs for a graph. It knows the debts of a scope that it has run. */
  public Scheduler.StoredState readStoredState(String name, CompiledGraph graph) throws Failure {
    Set<ResourceId> owed = name.equals(acceptedScope) ? Set.of() : ledger.owedRefreshes(name);
    Map<ResourceId, Map<String, Value>> outputs = new HashMap<>();
    for (Step step : graph.steps()) {
      for (Value.Reference reference : step.references()) {
        if (!outputs.containsKey(reference.resource())) {
          outputs.put(reference.resource(), outputsOf(name, reference.resource()));
        }
      }
    }
    return new Scheduler.StoredState(owed, outputs);
  }

  /** The graph for which {@link #readStoredState} was called has been accepted. */
  public void storedStateAccepted(String name) {
    acceptedScope = name;
  }

  private Map<String, Value> outputsOf(String scope, ResourceId id) throws Failure {
    Map<String, Value> outputs = new HashMap<>();
    ledger
        .outputs(scope, id)
        .forEach((name, kept) -> outputs.put(name, OutputValues.of(kept.bytes(), kept.secret())));
    return outputs;
  }

  public Future<@Nullable Failure> write(Ledger.Write write) {
    return write(List.of(write));
  }

  Future<@Nullable Failure> write(List<Ledger.Write> writes) {
    return readOnly ? CompletableFuture.completedFuture(null) : ledgerWriter.write(writes);
  }

  Future<@Nullable Failure> writeHistory(List<ChangeHistory.Write> writes) {
    return historyWriter.write(writes);
  }

  long nextEventNumber() {
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return lastEvent.accumulateAndGet(now, (last, clock) -> Math.max(last + 1, clock));
  }

  /** Files later writes under this scope. Owed refreshes and outputs move with it. */
  public void switchScope(String name, boolean noop) {
    String before = scope;
    if (before != null && !before.equals(name) && !noop) {
      var _ = write(new Ledger.RenameGraph(before, name));
    }
    scope = name;
  }

  public Future<@Nullable Failure> oweRefresh(ResourceId id) {
    return write(new Ledger.OweRefresh(scope(), id));
  }

  public void dropRefresh(ResourceId id) {
    var _ = write(new Ledger.DropRefresh(scope(), id));
  }

  public void putOutputs(ResourceId id, Map<String, Ledger.StoredOutput> outputs) {
    var _ = write(new Ledger.PutOutputs(scope(), id, outputs));
  }

  /** Has the ledger opened while an action runs, so that its outputs need not wait for that. */
  public void openEarly() {
    if (!opened) {
      opened = true;
      var _ = write(List.of());
    }
  }

  private String scope() {
    return Objects.requireNonNull(scope);
  }

  /** Finishes the queued writes, and closes the ledger. */
  public void close() throws Failure, InterruptedException {
    try (ledger) {
      ledgerWriter.close();
      historyWriter.close();
    }
  }
}
