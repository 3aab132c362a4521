package dev.tend.world.etcd;

import dev.tend.api.Failure;
import io.grpc.MethodDescriptor;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Sends calls to one server that is known to work, and moves to another when it stops working. */
final class Route {
  static final Duration CALL_LIMIT = Duration.ofSeconds(5);

  /** gRPC's own keep-alive takes ten seconds at least, and cannot tell that a quorum is lost. */
  private static final Duration PULSE = Duration.ofSeconds(1);

  private static final Duration BEFORE_RETRY = Duration.ofMillis(20);

  private final Dialer dialer;
  private List<URI> urls = List.of();
  private @Nullable Connection current;
  private @Nullable CompletableFuture<Connection> search;
  private @Nullable Thread searcher;
  private @Nullable Thread pulse;
  private boolean closed;

  Route(Dialer dialer) {
    this.dialer = dialer;
  }

  synchronized void use(List<URI> endpoints) throws Failure {
    if (endpoints.isEmpty()) {
      throw new Failure("no URL of etcd is known; give --seeds");
    }
    for (URI url : endpoints) {
      dialer.check(url);
    }
    urls = endpoints.stream().distinct().toList();
    if (current != null && !urls.contains(current.url())) {
      suspect(current);
    }
  }

  synchronized List<URI> urls() {
    return urls;
  }

  /** Makes a call that does no harm when it is made twice. */
  <Q, A> A repeatably(MethodDescriptor<Q, A> method, Q request)
      throws Fault, Failure, InterruptedException {
    long end = System.nanoTime() + CALL_LIMIT.toNanos();
    while (true) {
      Connection connection = connection();
      try {
        return connection.repeatably(method, request, CALL_LIMIT);
      } catch (Fault fault) {
        prepareRetry(connection, fault, end);
      }
    }
  }

  /** Makes a call that is sent again only if it has certainly had no effect. */
  <Q, A> A once(MethodDescriptor<Q, A> method, Q request)
      throws Fault, Failure, InterruptedException {
    long end = System.nanoTime() + CALL_LIMIT.toNanos();
    while (true) {
      Connection connection = connection();
      try {
        return connection.once(method, request, CALL_LIMIT);
      } catch (Fault fault) {
        if (!fault.isFinal() && !fault.wasTurnedAway()) {
          suspect(connection);
          throw new Failure(
              fault.failure().message() + "; the write may or may not have been made");
        }
        prepareRetry(connection, fault, end);
      }
    }
  }

  private void prepareRetry(Connection connection, Fault fault, long end)
      throws Fault, Failure, InterruptedException {
    if (fault.isFinal()) {
      throw fault;
    }
    connection.throwVerdict();
    suspect(connection);
    if (end - System.nanoTime() <= 0) {
      throw fault;
    }
    Thread.sleep(BEFORE_RETRY);
  }

  Connection connection() throws Failure, InterruptedException {
    CompletableFuture<Connection> awaited;
    synchronized (this) {
      if (closed) {
        throw Dialer.closedFailure();
      }
      if (search == null && current != null && current.isOpen()) {
        return current;
      }
      awaited = search == null ? startSearch() : search;
    }
    try {
      return awaited.get();
    } catch (ExecutionException e) {
      throw new Failure(
          e.getCause() instanceof Failure why
              ? why.message()
              : "the etcd client failed: " + e.getCause());
    }
  }

  /** Holds back new calls until this connection, or another, has proved that it works. */
  synchronized void suspect(Connection connection) {
    if (connection.equals(current) && search == null && !closed) {
      var _ = startSearch();
    }
  }

  private CompletableFuture<Connection> startSearch() {
    CompletableFuture<Connection> result = new CompletableFuture<>();
    search = result;
    searcher = Thread.startVirtualThread(() -> search(result));
    return result;
  }

  private void search(CompletableFuture<Connection> result) {
    try {
      while (!result.isDone()) {
        List<URI> tried = urls();
        try {
          adopt(new Search(dialer, tried, incumbent()).run(), result);
        } catch (Failure why) {
          abandon(tried, why, result);
        }
      }
    } catch (InterruptedException _) {
      result.completeExceptionally(Dialer.closedFailure());
    } catch (RuntimeException | LinkageError e) {
      synchronized (this) {
        search = null;
      }
      result.completeExceptionally(e);
    }
  }

  private synchronized @Nullable Connection incumbent() {
    return current != null && current.isOpen() && urls.contains(current.url()) ? current : null;
  }

  private synchronized void adopt(Connection found, CompletableFuture<Connection> result) {
    if (!urls.contains(found.url())) {
      found.retire();
      return;
    }
    if (current != null && !current.equals(found)) {
      current.retire();
    }
    current = found;
    search = null;
    if (pulse == null && !closed) {
      pulse = Thread.startVirtualThread(this::takePulse);
    }
    result.complete(found);
  }

  private synchronized void abandon(
      List<URI> tried, Failure why, CompletableFuture<Connection> result) {
    if (!tried.containsAll(urls) && !closed) {
      return;
    }
    if (current != null) {
      current.retire(why);
    }
    current = null;
    search = null;
    result.completeExceptionally(why);
  }

  /** A watch is silent on a dead connection as on a quiet one, so the server is asked. */
  private void takePulse() {
    try {
      while (true) {
        Thread.sleep(PULSE);
        Connection connection;
        synchronized (this) {
          connection = current;
        }
        if (connection != null) {
          try {
            connection.probe(PULSE);
          } catch (Fault _) {
            suspect(connection);
          }
        }
      }
    } catch (InterruptedException _) {
      // The route has been closed.
    }
  }

  void close() {
    synchronized (this) {
      closed = true;
      if (pulse != null) {
        pulse.interrupt();
      }
      if (searcher != null) {
        searcher.interrupt();
      }
    }
    dialer.close();
  }
}
