package dev.tend.engine;

import java.time.Instant;
import java.util.Optional;

/**
 * A host that holds a cluster-wide lock.
 *
 * @param since when it took the lock, by its own clock, if it has said so
 * @param reason why it holds the lock, in its own words; empty if it has not said
 * @param stuck whether it will go on holding the lock until somebody mends something
 * @param connected whether its Tend is running and in touch with the World
 */
public record LockHolder(
    String lock,
    String host,
    Optional<Instant> since,
    String reason,
    boolean stuck,
    boolean connected) {
  /** Who, since when and why, as in {@code web1 since 2030-01-01T10:00:00Z: exec[a] failed}. */
  public String describe() {
    return host
        + since.map(time -> " since " + time).orElse("")
        + (reason.isEmpty() ? "" : ": " + reason)
        + (connected ? "" : "; its Tend is not connected");
  }
}
