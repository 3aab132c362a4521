package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.engine.Observer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Commits writes in order, on its own thread. Those that queue up meanwhile share one commit. */
public final class BatchingWriter<W> {
  /** Makes all the writes, or none. */
  interface Commit<W> {
    void run(List<W> writes) throws Failure;
  }

  private record Request<W>(List<W> writes, PendingWrite done) {}

  private final Commit<W> commit;
  private final Observer observer;
  private final ExecutorService thread;
  private List<Request<W>> queued = new ArrayList<>();
  private String lastLogged = "";

  BatchingWriter(String name, Commit<W> commit, Observer observer) {
    this.commit = commit;
    this.observer = observer;
    thread = Executors.newSingleThreadExecutor(Thread.ofPlatform().name(name).daemon().factory());
  }

  /** Queues the writes, and never blocks. */
  synchronized PendingWrite write(List<W> writes) {
    Request<W> request = new Request<>(writes, new PendingWrite());
    if (thread.isShutdown()) {
      request.done.complete(new Failure("Tend has stopped"));
    } else if (queued.add(request) && queued.size() == 1) {
      thread.execute(this::commitQueued);
    }
    return request.done;
  }

  private void commitQueued() {
    List<Request<W>> requests;
    synchronized (this) {
      requests = queued;
      queued = new ArrayList<>();
    }
    List<W> writes = new ArrayList<>();
    for (Request<W> request : requests) {
      writes.addAll(request.writes);
    }
    Failure failure = attempt(writes);
    for (Request<W> request : requests) {
      // One write that cannot be made must not fail those that share its commit.
      Failure own = failure == null || requests.size() == 1 ? failure : attempt(request.writes);
      if (own != null && !request.writes.isEmpty() && !own.message().equals(lastLogged)) {
        lastLogged = own.message();
        observer.log(Observer.Level.WARN, "", own.message());
      }
      request.done.complete(own);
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
