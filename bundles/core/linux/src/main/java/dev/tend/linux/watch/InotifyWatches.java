package dev.tend.linux.watch;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.machine.PathWatches;
import dev.tend.linux.watch.Inotify.Event;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The way in for callers, for the thread that reads inotify and for the one that polls. Each takes
 * the lock, works on the tree, and sends the signals itself once it has let go.
 */
public final class InotifyWatches implements PathWatches, AutoCloseable {
  private static final Duration TICK = Duration.ofSeconds(1);

  private static final Duration BETWEEN_SCANS = Duration.ofSeconds(30);

  private final Object lock = new Object();
  private final Callbacks callbacks = new Callbacks();
  private final Inotify inotify = new Inotify(callbacks);
  private final Descriptors descriptors = new Descriptors(inotify);
  private final Mounts mounts = new Mounts();
  private final Tree tree = new Tree(descriptors, mounts, callbacks);
  private final Polling polling = new Polling();
  private final Dispatch dispatch = new Dispatch(tree, descriptors, polling);
  private final Set<Watch> all = new HashSet<>();
  final SilentChangeScan scan = new SilentChangeScan(this::allWatches, BETWEEN_SCANS);
  private @Nullable Thread scanner;
  private News news = new News();
  private @Nullable Thread poller;
  private boolean closed;

  @Override
  public Subscription watch(Path path, Scope scope, Signal signal) throws Failure {
    if (!path.isAbsolute()) {
      throw new Failure("cannot watch " + path + ": the path must be absolute");
    }
    Watch watch = new Watch(path, scope, signal);
    News ready;
    synchronized (lock) {
      if (closed) {
        throw new Failure("cannot watch " + path + ": Tend is stopping");
      }
      tree.add(watch);
      all.add(watch);
      if (scanner == null) {
        scanner = Thread.ofPlatform().daemon().name("tend-scan").start(scan);
      }
      ready = finishTurn();
    }
    ready.send();
    return new Subscription() {
      @Override
      public void close() {
        end(watch);
      }
    };
  }

  /**
   * Whether a watch on an input or a tree has seen the file written to, and not closed since. The
   * path holds no link. A file that was only created counts while it is empty: one with content has
   * been linked into place, and nobody will close it.
   */
  public boolean hasUnclosedWrite(String path, boolean empty) {
    int slash = path.lastIndexOf('/');
    synchronized (lock) {
      Node folder = tree.find(path.substring(0, slash));
      int event = folder == null ? 0 : folder.unclosedBy(path.substring(slash + 1));
      return event == Inotify.MODIFY || (event == Inotify.CREATE && empty);
    }
  }

  @Override
  public void close() {
    synchronized (lock) {
      if (!closed) {
        closed = true;
        inotify.close();
        if (poller != null) {
          poller.interrupt();
        }
        if (scanner != null) {
          scanner.interrupt();
        }
      }
    }
  }

  private List<Watch> allWatches() {
    synchronized (lock) {
      return List.copyOf(all);
    }
  }

  private void end(Watch watch) {
    watch.closed = true;
    synchronized (lock) {
      if (!closed) {
        tree.remove(watch);
        all.remove(watch);
        polling.remove(watch);
      }
    }
  }

  /** Ends a turn under the lock. The polling thread lives only while it has work. */
  private News finishTurn() {
    if (poller == null && !polling.isIdle()) {
      poller = Thread.ofPlatform().daemon().name("tend-poll").start(this::poll);
    }
    News ready = news;
    news = new News();
    return ready;
  }

  private void poll() {
    try {
      do {
        Thread.sleep(TICK);
        compareFingerprints();
      } while (retryWatches());
    } catch (InterruptedException closing) {
      Thread.currentThread().interrupt();
    }
  }

  private void compareFingerprints() {
    List<Watch> watches;
    synchronized (lock) {
      watches = polling.polled();
    }
    for (Watch watch : watches) {
      // Outside the lock, so that polling many paths does not delay the watched ones.
      long fingerprint = Fingerprint.of(watch);
      synchronized (lock) {
        if (polling.differs(watch, fingerprint)) {
          news.changed.add(watch);
        }
      }
    }
  }

  /** Tells whether there is still something to poll. */
  private boolean retryWatches() {
    News ready;
    boolean more;
    synchronized (lock) {
      if (closed) {
        return false;
      }
      for (Node node : descriptors.refused()) {
        if (descriptors.retry(node)) {
          dispatch.replaced(node, news);
        }
      }
      polling.retainThoseOf(descriptors.refused());
      polling.tick(news);
      more = !polling.isIdle();
      if (!more) {
        poller = null;
      }
      ready = finishTurn();
    }
    ready.send();
    return more;
  }

  private final class Callbacks implements Inotify.Listener, Tree.Refusals {
    @Override
    public void happened(List<Event> events) {
      News ready;
      synchronized (lock) {
        if (closed) {
          return;
        }
        for (Event event : events) {
          dispatch.handle(event, news);
        }
        ready = finishTurn();
      }
      ready.send();
    }

    @Override
    public void mountsChanged() {
      News ready;
      synchronized (lock) {
        if (closed) {
          return;
        }
        for (String point : mounts.refresh()) {
          Node node = tree.find(point);
          if (node != null) {
            dispatch.replaced(node, news);
          }
        }
        ready = finishTurn();
      }
      ready.send();
    }

    @Override
    public void refused(Watch watch, String reason) {
      if (polling.add(watch)) {
        news.degraded.put(watch, reason);
      }
    }
  }
}
