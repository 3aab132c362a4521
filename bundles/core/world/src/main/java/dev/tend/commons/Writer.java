package dev.tend.commons;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.world.Store;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The thread that keeps this host's part of the World as it should be. */
final class Writer {
  private static final Duration AFTER_A_FAILURE = Duration.ofMillis(500);
  private static final Duration TIME_TO_END = Duration.ofSeconds(10);

  /** What the host wants to share. With no exports, they stay as they are. */
  private record Wish(@Nullable List<Declaration> exports, Optional<Value.Mapping> facts) {}

  final Locksmith locksmith;
  private final String prefix;
  private final Pen pen;
  private final String host;
  private final Presence presence;
  private final HostExpiry expiry;
  private final Exporter exporter;
  private final Contact contact;
  private final Runnable listener;
  private final Semaphore wakeups = new Semaphore(0);
  private final AtomicBoolean exportsInDoubt = new AtomicBoolean();
  private final Thread thread =
      Thread.ofPlatform().daemon().name("tend-world-writer").unstarted(this::run);
  private volatile Wish wish = new Wish(null, Optional.empty());
  private volatile @Nullable Wish fulfilled;

  Writer(
      Pen pen,
      String host,
      Presence presence,
      HostExpiry expiry,
      @Nullable ShutdownProbe shutdown,
      Contact contact,
      Runnable listener) {
    this.pen = pen;
    this.host = host;
    this.expiry = expiry;
    this.presence = presence;
    this.contact = contact;
    this.listener = listener;
    prefix = Keys.host(host);
    locksmith =
        new Locksmith(
            new LockRequest.Context(pen, presence, contact, shutdown, this::wake, listener));
    exporter =
        new Exporter(
            pen,
            host,
            () -> {
              var _ = presence.session.keep();
              return presence.fence();
            });
  }

  void start() {
    thread.start();
  }

  void share(@Nullable List<Declaration> exports, Optional<Value.Mapping> facts) {
    Wish next = new Wish(exports, facts);
    if (!next.equals(wish)) {
      wish = next;
      exportsInDoubt.set(true);
      wake();
      listener.run();
    }
  }

  boolean hasWork() {
    return !wish.equals(fulfilled) || locksmith.isFreeing();
  }

  /** Holds as long as this process has the host's name. */
  Store.Condition fence() {
    return presence.fence();
  }

  void wake() {
    wakeups.release();
  }

  /** These keys have been written or deleted. */
  void notice(Collection<String> keys) {
    for (String key : keys) {
      if (key.startsWith(prefix + Keys.EXPORTS) || key.equals(prefix + Keys.GENERATION)) {
        exportsInDoubt.set(true);
      }
      if (key.startsWith(prefix) || key.startsWith(Keys.LOCKS)) {
        wake();
      }
    }
  }

  private void run() {
    try {
      while (true) {
        wakeups.drainPermits();
        Duration wait = contact.isCurrent() ? attempt() : AFTER_A_FAILURE;
        var _ = wakeups.tryAcquire(wait.toNanos(), TimeUnit.NANOSECONDS);
      }
    } catch (InterruptedException _) {
      // The link is closing.
    }
  }

  /** Gives the time until the next attempt, if nothing calls for one before. */
  private Duration attempt() throws InterruptedException {
    try {
      Wish now = wish;
      boolean named = presence.claimName();
      contact.named(named);
      boolean done = named && fulfil(now);
      contact.wrote(null);
      if (done && !now.equals(fulfilled)) {
        fulfilled = now;
        listener.run();
      }
      return done ? locksmith.untilDue(presence.session.untilRenewal()) : AFTER_A_FAILURE;
    } catch (Failure | RuntimeException e) {
      presence.session.doubt();
      presence.life.doubt();
      exportsInDoubt.set(true);
      contact.wrote(Contact.failureOf(e));
      return AFTER_A_FAILURE;
    }
  }

  private boolean fulfil(Wish now) throws Failure, InterruptedException {
    locksmith.reconcile();
    expiry.sweep(pen, host);
    return publishExports(now)
        && (now.facts.isEmpty() || presence.publish(Codec.encode(now.facts.get())));
  }

  private boolean publishExports(Wish now) throws Failure, InterruptedException {
    boolean inDoubt = exportsInDoubt.getAndSet(false);
    if (now.exports == null || (!inDoubt && now.equals(fulfilled))) {
      return true;
    }
    Map<ResourceId, Bytes> encoded = new HashMap<>();
    now.exports.forEach(export -> encoded.put(export.id(), StoredExport.encode(export)));
    boolean published = exporter.publish(encoded);
    exportsInDoubt.compareAndSet(false, !published);
    return published;
  }

  /**
   * Gives up the host's name, and the locks that are not durable. If the World does not answer,
   * they end by themselves.
   */
  void stop() throws InterruptedException {
    thread.interrupt();
    try {
      if (thread.join(TIME_TO_END) && !contact.isUnreachable()) {
        locksmith.leave();
        presence.leave();
      }
    } catch (Failure _) {
      // The same.
    }
  }
}
