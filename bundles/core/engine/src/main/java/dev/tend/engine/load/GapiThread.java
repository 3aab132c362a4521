package dev.tend.engine.load;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The thread that runs one open GAPI's code. If that hangs, nothing else does. */
final class GapiThread implements Runnable {
  /** Parsers and templates recurse, within the GAPI's own limits on nesting. */
  private static final long STACK_SIZE = 16L << 20;

  final OpenGapi feed;

  /** Completes once the GAPI is closed. */
  final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();

  private final GraphLoader loader;
  private final Thread thread;
  private final AtomicBoolean forced = new AtomicBoolean();
  private List<Runnable> askers = new ArrayList<>();

  GapiThread(OpenGapi feed, GraphLoader loader) {
    this.feed = feed;
    this.loader = loader;
    thread = new Thread(null, this, "tend-gapi", STACK_SIZE);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Ends any load under way, and closes the GAPI. Does not wait. */
  void stop() {
    feed.end();
    thread.interrupt();
  }

  /** Has the next load made even though the graph is not watched. */
  void force() {
    forced.set(true);
  }

  /** Runs the task after a load that begins later than this call, or once there can be none. */
  void readAgain(Runnable then) {
    synchronized (this) {
      if (!ended.isDone()) {
        askers.add(then);
        feed.poke();
        return;
      }
    }
    then.run();
  }

  @Override
  public void run() {
    try (feed) {
      if (open()) {
        follow();
      }
    } catch (InvalidGraphException e) {
      loader.refuse(this, e, true);
    } catch (InterruptedException _) {
      // It was told to stop.
    } catch (RuntimeException | Error e) {
      loader.refuse(this, new InvalidGraphException(Place.NOWHERE, "loading failed: " + e), false);
    } finally {
      ended.complete(null);
      takeAskers().forEach(Runnable::run);
    }
  }

  private boolean open() {
    try {
      feed.open();
      return true;
    } catch (InvalidGraphException e) {
      loader.refuse(this, e, false);
      return false;
    }
  }

  private void follow() throws InterruptedException, InvalidGraphException {
    for (boolean first = true; ; first = false) {
      boolean signalled = feed.awaitSignal();
      List<Runnable> answered = takeAskers();
      try {
        if (first || feed.watching() || forced.getAndSet(false)) {
          loader.load(this, signalled);
        }
      } finally {
        answered.forEach(Runnable::run);
      }
    }
  }

  private synchronized List<Runnable> takeAskers() {
    List<Runnable> taken = askers;
    askers = new ArrayList<>();
    return taken;
  }
}
