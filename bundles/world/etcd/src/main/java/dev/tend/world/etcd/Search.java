package dev.tend.world.etcd;

import dev.tend.api.Failure;
import io.grpc.Status;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One search for a server that works. The servers race, and each has a head start on the next, so
 * that a silent one costs little and a preferred one wins.
 */
final class Search {
  /** Enough for an election. */
  private static final Duration LIMIT = Duration.ofSeconds(4);

  private static final Duration PROBE_LIMIT = Duration.ofSeconds(2);
  private static final Duration HEAD_START = Duration.ofMillis(200);

  private final Dialer dialer;
  private final List<URI> urls;
  private final @Nullable Connection incumbent;
  private final Map<URI, Fault> faults = new HashMap<>();
  private @Nullable Connection winner;
  private @Nullable Failure broken;
  private boolean over;

  /** The incumbent, which has fallen under suspicion, runs first. It is the caller's to retire. */
  Search(Dialer dialer, List<URI> urls, @Nullable Connection incumbent) {
    this.dialer = dialer;
    this.urls = urls;
    this.incumbent = incumbent;
  }

  synchronized Connection run() throws Failure, InterruptedException {
    List<Thread> runners = new ArrayList<>();
    try {
      List<URI> order = new ArrayList<>(urls);
      if (incumbent != null) {
        runners.add(Thread.startVirtualThread(() -> defend(incumbent)));
        order.remove(incumbent.url());
        order.add(incumbent.url());
        await(HEAD_START, null);
      }
      for (URI url : order) {
        if (!isDecided()) {
          Connection first = dialer.dial(url);
          runners.add(Thread.startVirtualThread(() -> challenge(first)));
          await(HEAD_START, url);
        }
      }
      await(LIMIT, null);
      if (winner != null) {
        return winner;
      }
      throw broken != null ? broken : failure();
    } finally {
      over = true;
      runners.forEach(Thread::interrupt);
    }
  }

  private void await(Duration longest, @Nullable URI untilFaultOf) throws InterruptedException {
    long end = System.nanoTime() + longest.toNanos();
    while (!isDecided() && !faults.containsKey(untilFaultOf) && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
  }

  private boolean isDecided() {
    return winner != null
        || broken != null
        || (faults.size() == urls.size() && faults.values().stream().noneMatch(Fault::mayPass));
  }

  private Failure failure() {
    return new Failure(
        urls.stream()
            .map(url ->
                faults.getOrDefault(url, new Fault(url, Status.DEADLINE_EXCEEDED)).describe())
            .collect(Collectors.joining("; ", "etcd at ", "")));
  }

  private void defend(Connection connection) {
    try {
      connection.probe(LIMIT);
      win(connection);
    } catch (Fault | InterruptedException _) {
      // Its server also runs with a new connection.
    }
  }

  private void challenge(Connection first) {
    Connection connection = first;
    try {
      while (true) {
        try {
          connection.probe(PROBE_LIMIT);
          if (!win(connection)) {
            connection.retire();
          }
          return;
        } catch (Fault fault) {
          note(connection.url(), fault);
          Thread.sleep(HEAD_START);
          if (!fault.mayPass()) {
            connection.retire();
            connection = dialer.dial(connection.url());
          }
        }
      }
    } catch (InterruptedException _) {
      connection.retire();
    } catch (Failure e) {
      giveUp(e);
    }
  }

  private synchronized boolean win(Connection connection) {
    if (over || winner != null) {
      return false;
    }
    winner = connection;
    notifyAll();
    return true;
  }

  private synchronized void note(URI url, Fault fault) {
    faults.put(url, fault);
    notifyAll();
  }

  private synchronized void giveUp(Failure why) {
    broken = why;
    notifyAll();
  }
}
