package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Ledger;
import dev.tend.engine.Observer;
import dev.tend.engine.Pause;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.schedule.Scheduler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The engine's way to the ledger. Writes are queued without blocking and made in order, and those
 * that pile up during one commit share the next.
 */
final class Journal {
  private final Ledger ledger;
  private final Observer observer;
  private final Object ledgerInUse = new Object();
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("tend-ledger").daemon().factory());

  /** The scope of the last graph loaded, which may not be in force yet. Only the loader uses it. */
  private @Nullable String recalledScope;

  private @Nullable String scope;
  private boolean expected;
  private List<Ledger.Write> queued = new ArrayList<>();
  private @Nullable CompletableFuture<@Nullable Failure> commit;

  Journal(Ledger ledger, Observer observer) {
    this.ledger = ledger;
    this.observer = observer;
  }

  /** Reads what the scheduler needs for a graph. It knows the debts of a scope that it has run. */
  Scheduler.Recalled recall(String name, CompiledGraph graph) throws Failure {
    synchronized (ledgerInUse) {
      Set<ResourceId> owed = name.equals(recalledScope) ? Set.of() : ledger.owed(name);
      Map<ResourceId, Map<String, Value>> outputs = new HashMap<>();
      for (Step step : graph.steps()) {
        for (Value.Reference reference : step.references()) {
          if (!outputs.containsKey(reference.resource())) {
            outputs.put(reference.resource(), outputsOf(name, reference.resource()));
          }
        }
      }
      recalledScope = name;
      return new Scheduler.Recalled(owed, outputs);
    }
  }

  List<Pause> pauses() throws Failure {
    synchronized (ledgerInUse) {
      return ledger.pauses();
    }
  }

  /** The future gives null once the write is durable, or else what went wrong. */
  synchronized Future<@Nullable Failure> write(Ledger.Write write) {
    return queue(write);
  }

  private Map<String, Value> outputsOf(String scope, ResourceId id) throws Failure {
    Map<String, Value> outputs = new HashMap<>();
    ledger
        .outputs(scope, id)
        .forEach((name, kept) -> outputs.put(name, Outputs.value(kept.bytes(), kept.secret())));
    return outputs;
  }

  /** Files later writes under this scope. The records of the scope in force move with it. */
  synchronized void enter(String name, boolean noop) {
    if (scope != null && !scope.equals(name) && !noop) {
      var _ = queue(new Ledger.Rename(scope, name));
    }
    scope = name;
  }

  /** The future gives null once the debt is durable, or else what went wrong. */
  synchronized Future<@Nullable Failure> owe(ResourceId id) {
    return queue(new Ledger.Owe(scope(), id));
  }

  synchronized void settle(ResourceId id) {
    var _ = queue(new Ledger.Settle(scope(), id));
  }

  synchronized void keep(ResourceId id, Map<String, Ledger.Kept> outputs) {
    var _ = queue(new Ledger.Keep(scope(), id, outputs));
  }

  /** Has the ledger opened while an action runs, so that its outputs need not wait for that. */
  synchronized void expectWrites() {
    if (!expected) {
      expected = true;
      var _ = nextCommit();
    }
  }

  private String scope() {
    return Objects.requireNonNull(scope);
  }

  private Future<@Nullable Failure> queue(Ledger.Write write) {
    queued.add(write);
    return nextCommit();
  }

  private Future<@Nullable Failure> nextCommit() {
    if (commit == null) {
      commit = new CompletableFuture<>();
      if (!writer.isShutdown()) {
        writer.execute(this::commitQueued);
      }
    }
    return commit;
  }

  private void commitQueued() {
    List<Ledger.Write> writes;
    CompletableFuture<@Nullable Failure> done;
    synchronized (this) {
      writes = queued;
      done = Objects.requireNonNull(commit);
      queued = new ArrayList<>();
      commit = null;
    }
    try {
      synchronized (ledgerInUse) {
        ledger.write(writes);
      }
      done.complete(null);
    } catch (Failure | RuntimeException | LinkageError e) {
      Failure failure = e instanceof Failure known ? known : new Failure("the ledger failed: " + e);
      if (!writes.isEmpty()) {
        observer.log(Observer.Level.WARN, "", failure.message());
      }
      done.complete(failure);
    }
  }

  /** Finishes the queued writes, and closes the ledger. */
  void close() throws Failure, InterruptedException {
    synchronized (this) {
      writer.shutdown();
    }
    if (!writer.awaitTermination(1, TimeUnit.MINUTES)) {
      throw new Failure("the ledger's last writes did not finish within a minute");
    }
    synchronized (ledgerInUse) {
      ledger.close();
    }
  }
}
