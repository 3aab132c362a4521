package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.engine.Observer;
import dev.tend.engine.log.FailureMessages;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Makes writes in order on a thread of its own. Those that pile up during one commit share the
 * next.
 */
public final class BatchingWriter<W> {
  /** Makes all the writes, or none. */
  interface Commit<W> {
    void run(List<W> writes) throws Failure;
  }

  private record Order<W>(List<W> writes, CompletableFuture<@Nullable Failure> done) {}

  private final Commit<W> commit;
  private final Observer observer;
  private final ExecutorService thread;
  private List<Order<W>> queued = new ArrayList<>();
  private String lastComplaint = "";

  BatchingWriter(String name, Commit<W> commit, Observer observer) {
    this.commit = commit;
    this.observer = observer;
    thread = Executors.newSingleThreadExecutor(Thread.ofPlatform().name(name).daemon().factory());
  }

  /** Never blocks. The future gives null once the writes are made, or else what went wrong. */
  synchronized Future<@Nullable Failure> write(List<W> writes) {
    Order<W> order = new Order<>(writes, new CompletableFuture<>());
    if (thread.isShutdown()) {
      order.done.complete(new Failure("Tend has stopped"));
    } else if (queued.add(order) && queued.size() == 1) {
      thread.execute(this::commitQueued);
    }
    return order.done;
  }

  /** Throws what went wrong with a write. */
  public static void await(Future<@Nullable Failure> write) throws Failure, InterruptedException {
    try {
      Failure failure = write.get();
      if (failure != null) {
        throw failure;
      }
    } catch (ExecutionException e) {
      throw FailureMessages.of(e);
    }
  }

  private void commitQueued() {
    List<Order<W>> orders;
    synchronized (this) {
      orders = queued;
      queued = new ArrayList<>();
    }
    List<W> writes = new ArrayList<>();
    for (Order<W> order : orders) {
      writes.addAll(order.writes);
    }
    Failure failure = attempt(writes);
    for (Order<W> order : orders) {
      // One write that cannot be made must not fail those that share its commit.
      Failure own = failure == null || orders.size() == 1 ? failure : attempt(order.writes);
      if (own != null && !order.writes.isEmpty() && !own.message().equals(lastComplaint)) {
        lastComplaint = own.message();
        observer.log(Observer.Level.WARN, "", own.message());
      }
      order.done.complete(own);
    }
  }

  private @Nullable Failure attempt(List<W> writes) {
    try {
      commit.run(writes);
      return null;
    } catch (Failure e) {
      return e;
    } catch (RuntimeException | Error e) {
      return new Failure("the ledger failed: " + e);
    }
  }

  /** Finishes the queued writes. */
  void close() throws Failure, InterruptedException {
    synchronized (this) {
      thread.shutdown();
    }
    if (!thread.awaitTermination(1, TimeUnit.MINUTES)) {
      throw new Failure("the ledger's last writes did not finish within a minute");
    }
  }
}
