package dev.tend.worldlink;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import java.time.Duration;

/** A lease that is renewed while it is needed. Only {@link #isFresh} is for any thread. */
final class RenewedLease {
  private final Store store;
  private final Duration ttl;
  private volatile long id = Store.NO_LEASE;
  private volatile long confirmedAt;

  /** The same by the wall clock, since {@code nanoTime} stops while the machine is suspended. */
  private volatile long confirmedAtMillis;

  RenewedLease(Store store, Duration ttl) {
    this.store = store;
    this.ttl = ttl;
  }

  /** Gives the id of a live lease: the same as before, unless that one has expired. */
  long renewIfDue() throws Failure, InterruptedException {
    long asked = System.nanoTime();
    long askedMillis = System.currentTimeMillis();
    if (!isFresh() || untilRenewal().isNegative()) {
      if (id == Store.NO_LEASE || !store.renew(id)) {
        id = Store.NO_LEASE;
        id = store.grant(ttl);
      }
      confirmedAt = asked;
      confirmedAtMillis = askedMillis;
    }
    return id;
  }

  /** Makes the next {@link #renewIfDue} ask the store, since the lease may have been revoked. */
  void forceRenewal() {
    confirmedAt = Math.min(confirmedAt, System.nanoTime() - ttl.toNanos() / 3);
  }

  Duration untilRenewal() {
    return ttl.dividedBy(4).minusNanos(id == Store.NO_LEASE ? 0 : System.nanoTime() - confirmedAt);
  }

  /** Whether the lease is certainly alive, even if this process was frozen for a while. */
  boolean isFresh() {
    return id != Store.NO_LEASE
        && System.nanoTime() - confirmedAt < ttl.toNanos()
        && System.currentTimeMillis() - confirmedAtMillis < ttl.toMillis();
  }

  void revoke() throws Failure, InterruptedException {
    if (id != Store.NO_LEASE) {
      store.revoke(id);
    }
  }
}
