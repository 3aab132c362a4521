package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.kind.Provider;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The connection that one endpoint's resources share. It is opened at the first call and again
 * after a loss, so a watch may begin before the daemon starts, and outlives its restart.
 */
final class LibvirtSession implements Provider.Session {
  private static final long FIRST_DELAY_MILLIS = 200;
  private static final long LONGEST_DELAY_MILLIS = 10_000;

  private record Watcher(String domain, Signal signal) {}

  private final Endpoint endpoint;
  private final Set<Watcher> watchers = ConcurrentHashMap.newKeySet();
  private final ReentrantLock connecting = new ReentrantLock();
  private final Semaphore outages = new Semaphore(0);
  private final Thread reconnecting = Thread.ofVirtual().unstarted(this::reconnect);

  private @Nullable LibvirtConnection connection;
  private boolean ended;
  private boolean missedEvents;
  private volatile boolean lost;
  private volatile boolean loginRefused;

  LibvirtSession(Endpoint endpoint) {
    this.endpoint = endpoint;
  }

  Subscription watch(String domain, Signal signal) {
    Watcher watcher = new Watcher(domain, signal);
    watchers.add(watcher);
    synchronized (this) {
      if (reconnecting.getState() == Thread.State.NEW) {
        reconnecting.start();
      }
    }
    return () -> watchers.remove(watcher);
  }

  LibvirtConnection connection() throws Failure, InterruptedException {
    connecting.lockInterruptibly();
    try {
      if (ended) {
        throw new Failure("the connection to libvirt is closed");
      } else if (connection != null && lost) {
        NativeCalls.start(connection::close);
        connection = null;
      }
      if (connection == null) {
        connection = connect();
      }
      return connection;
    } finally {
      connecting.unlock();
    }
  }

  private LibvirtConnection connect() throws Failure, InterruptedException {
    boolean again = missedEvents;
    missedEvents = true;
    lost = false;
    loginRefused = false;
    LibvirtConnection opened;
    try {
      opened =
          NativeCalls.run(() -> LibvirtConnection.open(endpoint, this), LibvirtConnection::close);
    } catch (Failure | InterruptedException e) {
      outages.release();
      throw e;
    }
    for (Watcher watcher : watchers) {
      if (!opened.hasEvents()) {
        watcher.signal().degraded(endpoint + " sends no events; to find drift, set meta.poll");
      }
      if (again) {
        watcher.signal().lost();
      }
    }
    return opened;
  }

  /** Reconnects with backoff. Each failed attempt counts as an outage, which triggers the next. */
  private void reconnect() {
    long delay = FIRST_DELAY_MILLIS;
    try {
      while (true) {
        outages.acquire();
        Thread.sleep(delay);
        outages.drainPermits();
        // Repeating a wrong password could get its account locked.
        boolean stopsRetrying = loginRefused || tryToConnect();
        delay = stopsRetrying ? FIRST_DELAY_MILLIS : Math.min(2 * delay, LONGEST_DELAY_MILLIS);
      }
    } catch (InterruptedException _) {
      // The session is closed.
    }
  }

  private boolean tryToConnect() throws InterruptedException {
    boolean first = lost;
    try {
      var _ = connection();
      return true;
    } catch (Failure _) {
      if (first) {
        // Their checks will fail, which tells the operator of the outage.
        watchers.forEach(watcher -> watcher.signal().lost());
      }
      return false;
    }
  }

  /** This and {@link #onConnectionClosed} run on libvirt's event thread, and must not block. */
  void onDomainEvent(String domain) {
    for (Watcher watcher : watchers) {
      if (watcher.domain().equals(domain)) {
        watcher.signal().changed();
      }
    }
  }

  void onLoginRefused() {
    loginRefused = true;
  }

  void onConnectionClosed() {
    lost = true;
    outages.release();
  }

  @Override
  public void close() throws Failure, InterruptedException {
    reconnecting.interrupt();
    connecting.lockInterruptibly();
    try {
      ended = true;
      LibvirtConnection last = connection;
      connection = null;
      if (last != null) {
        var _ =
            NativeCalls.run(() -> {
              last.close();
              return true;
            });
      }
    } finally {
      connecting.unlock();
    }
  }
}
