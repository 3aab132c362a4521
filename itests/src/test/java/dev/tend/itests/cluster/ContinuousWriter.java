package dev.tend.itests.cluster;

import static dev.tend.itests.harness.Polling.await;

import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Writes new strings through one host without end, and notes those that were acknowledged. */
final class ContinuousWriter implements AutoCloseable {
  private final List<String> acknowledged = new CopyOnWriteArrayList<>();
  private final AtomicInteger refusals = new AtomicInteger();
  private final TestSite site = new TestSite();
  private final ClusterHost host;
  private final CompletableFuture<?> writing;
  private volatile boolean stopping;

  ContinuousWriter(ClusterHost host) {
    this.host = host;
    writing = CompletableFuture.runAsync(this::write, Thread::startVirtualThread);
  }

  private void write() {
    int count = 0;
    while (!stopping) {
      try {
        // The shell ends at its first failure.
        TendProcess shell =
            site.tend("shell", "--prefix", host.site.path("prefix").toString()).start();
        while (!stopping && shell.isAlive()) {
          writeOne(shell, host.name + "-" + ++count);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void writeOne(TendProcess shell, String key) throws IOException {
    String receipt = "written-" + key + "\n";
    try {
      shell.type("world:set " + key + " x && echo " + receipt);
    } catch (IOException _) {
      // It has just ended.
    }
    await()
        .pollDelay(Duration.ofMillis(300))
        .until(() -> stopping || !shell.isAlive() || shell.out().contains(receipt));
    if (shell.out().contains(receipt)) {
      acknowledged.add(key);
    } else if (!stopping) {
      refusals.incrementAndGet();
    }
  }

  List<String> acknowledged() {
    return List.copyOf(acknowledged);
  }

  int refusals() {
    return refusals.get();
  }

  void stop() {
    stopping = true;
    writing.join();
  }

  @Override
  public void close() throws IOException {
    try (site) {
      stop();
    }
  }
}
