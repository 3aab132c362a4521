package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.world.Store;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Describes the lease of a host's facts. It is stored beside them, under that same lease.
 *
 * @param expires when the facts expire; set only if the host has left, or has not yet shown that it
 *     is alive since a lone server started
 */
record FactsLease(long id, Duration time, Optional<Instant> expires) {
  static Optional<FactsLease> decode(Bytes value) {
    try {
      return Optional.of(
          new FactsLease(
              Long.parseLong(WorldJson.field(value, "id")),
              Duration.ofMillis(Long.parseLong(WorldJson.field(value, "millis"))),
              Optional.of(WorldJson.field(value, "expires"))
                  .filter(text -> !text.isEmpty())
                  .map(Instant::parse)));
    } catch (NumberFormatException | DateTimeParseException malformed) {
      return Optional.empty();
    }
  }

  FactsLease expiringFrom(Instant start) {
    return new FactsLease(id, time, Optional.of(start.plus(time)));
  }

  Store.Put putFor(String host) {
    Map<String, String> value = new TreeMap<>();
    value.put("id", Long.toString(id));
    value.put("millis", Long.toString(time.toMillis()));
    expires.ifPresent(end -> value.put("expires", end.toString()));
    return new Store.Put(WorldKeys.host(host) + WorldKeys.LEASE, WorldJson.encode(value), id);
  }
}
