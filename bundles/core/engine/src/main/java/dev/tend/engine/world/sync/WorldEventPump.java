package dev.tend.engine.world.sync;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.engine.Settings;
import dev.tend.engine.session.Session;
import dev.tend.engine.world.WorldLink;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Brings the World's news to a session: changed exports to its loader, and the link's state to its
 * loop. Its thread starts with the first news.
 */
public final class WorldEventPump implements Runnable {
  private final AtomicLong signals = new AtomicLong();
  private final Semaphore waiting = new Semaphore(0);
  private final AtomicBoolean hostsChanged = new AtomicBoolean();
  private final Settings settings;
  private volatile @Nullable Thread thread;
  private volatile @Nullable Session session;

  // For the loop's thread.
  private long delivered;
  private WorldLink.@Nullable State state;

  public WorldEventPump(Settings settings) {
    this.settings = settings;
  }

  /** There may be news. For any thread. */
  @Override
  public void run() {
    signals.incrementAndGet();
    waiting.release();
    if (thread == null) {
      startIfWanted();
    }
  }

  public void serve(Session session) {
    this.session = session;
    startIfWanted();
  }

  private synchronized void startIfWanted() {
    Session served = session;
    if (thread == null && served != null && signals.get() > 0) {
      thread = Thread.ofPlatform().daemon().name("tend-collect").start(() -> carry(served));
    }
  }

  public synchronized void stop() {
    session = null;
    if (thread != null) {
      thread.interrupt();
    }
  }

  private void carry(Session to) {
    try {
      for (boolean contacted = false, answered = false, linked = false; ; ) {
        waiting.acquire();
        waiting.drainPermits();
        long seen = signals.get();
        WorldLink link = to.world.ifOpen();
        if (link != null) {
          if (!linked) {
            linked = true;
            watchHostsInSharedPass(link);
          }
          WorldLink.State now = link.state();
          boolean outdated = hostsChanged.getAndSet(false) || !contacted;
          if (outdated && now.contacted() && to.world.isShared()) {
            to.loader.readAgainIfBlind();
          }
          if (!contacted || settings.followsExports()) {
            to.activeGraph.collect();
          }
          if (answered != now.error().isEmpty()) {
            to.activeGraph.review();
          }
          answered = now.error().isEmpty();
          contacted = now.contacted();
          to.loop.execute(() -> deliver(to, seen, now));
        }
      }
    } catch (InterruptedException _) {
      // The run has ended.
    }
  }

  /**
   * The hosts of one remote pass start together and end together. A GAPI watches nothing in a pass,
   * so without this each graph would know only the hosts that were quicker than its own.
   */
  private void watchHostsInSharedPass(WorldLink link) {
    if (settings.mode() == Settings.Mode.ONCE && settings.followsExports()) {
      try {
        // The watch ends with the link.
        var _ =
            link.world()
                .watchHosts(
                    Signal.of(() -> {
                      hostsChanged.set(true);
                      run();
                    }));
      } catch (Failure _) {
        // The link's state says why the World cannot be used.
      }
    }
  }

  private void deliver(Session to, long seen, WorldLink.State now) {
    if (state == null || state.busy()) {
      to.noteLoad();
    }
    delivered = seen;
    state = now;
    now.fatal().ifPresent(why -> to.refuse(new InvalidGraphException(Place.NOWHERE, why), true));
  }

  /** Whether news is on its way, or the link has work to do. For the loop's thread. */
  public boolean isBusy() {
    return delivered != signals.get() || (state != null && state.busy());
  }

  /** Whether first contact has been given up on. For the loop's thread. */
  public boolean neverAnswered() {
    return !isBusy() && state != null && !state.contacted();
  }

  /** Why the World does not answer. For the loop's thread. */
  public Optional<String> error() {
    return state == null ? Optional.empty() : state.error();
  }

  /** What this host's store cannot do, although the World answers. For the loop's thread. */
  public Optional<String> problem() {
    return state == null ? Optional.empty() : state.problem();
  }
}
