package dev.tend.engine.load;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.engine.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The thread that runs one open GAPI's code. If that hangs, nothing else does. */
final class GapiThread implements Runnable {
  private final OpenGapi gapi;
  private final ReloadSignals signals;
  private final GraphLoader loader;
  private final Thread thread;
  private final CompletableFuture<@Nullable Void> closed = new CompletableFuture<>();
  private final AtomicBoolean forced = new AtomicBoolean();
  private List<Runnable> afterNextLoad = new ArrayList<>();

  GapiThread(Input input, OpenGapi.Environment environment, boolean reopens, GraphLoader loader) {
    this.loader = loader;
    signals = new ReloadSignals(!reopens);
    gapi = new OpenGapi(input, environment, signals);
    thread = new Thread(null, this, "tend-gapi", LoadMailbox.STACK_SIZE);
    thread.setDaemon(true);
  }

  OpenGapi gapi() {
    return gapi;
  }

  /** Completes once the GAPI is closed. */
  CompletableFuture<?> closed() {
    return closed;
  }

  void start() {
    thread.start();
  }

  /** Ends any load under way, and closes the GAPI. Does not wait. */
  void stop() {
    // A second interrupt would cut the GAPI's own cleaning up short.
    if (signals.end()) {
      thread.interrupt();
    }
  }

  /** Like {@link #readAgain}, but also in a run that does not follow its graph. */
  void forceRead(Runnable then) {
    forced.set(true);
    readAgain(then);
  }

  /** Runs the task after a load that begins later than this call, or once there can be none. */
  void readAgain(Runnable then) {
    synchronized (this) {
      if (!closed.isDone()) {
        afterNextLoad.add(then);
        signals.request();
        return;
      }
    }
    then.run();
  }

  @Override
  public void run() {
    try (gapi) {
      if (open()) {
        loadAtEachSignal();
      }
    } catch (InvalidGraphException e) {
      loader.gapiFailed(this, e, true);
    } catch (InterruptedException _) {
      // It was told to stop.
    } catch (RuntimeException | Error e) {
      loader.gapiFailed(
          this, new InvalidGraphException(Place.NOWHERE, "loading failed: " + e), false);
    } finally {
      closed.complete(null);
      takeWaitingTasks().forEach(Runnable::run);
    }
  }

  private boolean open() {
    try {
      gapi.open();
      return true;
    } catch (InvalidGraphException e) {
      loader.gapiFailed(this, e, false);
      return false;
    }
  }

  private void loadAtEachSignal() throws InterruptedException, InvalidGraphException {
    for (boolean first = true; ; first = false) {
      boolean changed = signals.await();
      List<Runnable> waiting = takeWaitingTasks();
      try {
        if (first || gapi.watching() || forced.getAndSet(false)) {
          loader.load(this, changed);
        }
      } finally {
        waiting.forEach(Runnable::run);
      }
    }
  }

  private synchronized List<Runnable> takeWaitingTasks() {
    List<Runnable> taken = afterNextLoad;
    afterNextLoad = new ArrayList<>();
    return taken;
  }
}
