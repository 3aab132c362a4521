package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.world.Store;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** One stored key of a lock, which one host holds. A missing or malformed field reads as empty. */
record LockSlot(Store.Entry entry) {
  static Bytes encode(
      Map<String, String> holder,
      String graph,
      Instant since,
      boolean durable,
      String reason,
      boolean stuck) {
    Map<String, String> value = new TreeMap<>(holder);
    value.put("graph", graph);
    value.put("since", since.toString());
    value.put("durable", Boolean.toString(durable));
    value.put("reason", reason);
    value.put("stuck", Boolean.toString(stuck));
    return WorldJson.encode(value);
  }

  String lock() {
    String escaped = entry.key().substring(WorldKeys.LOCKS.length()).split("/", -1)[0];
    return Objects.requireNonNullElse(WorldKeys.unescape(escaped), escaped);
  }

  String host() {
    return WorldJson.field(entry.value(), "host");
  }

  String graph() {
    return WorldJson.field(entry.value(), "graph");
  }

  String reason() {
    return WorldJson.field(entry.value(), "reason");
  }

  Optional<Instant> since() {
    try {
      return Optional.of(Instant.parse(WorldJson.field(entry.value(), "since")));
    } catch (DateTimeParseException _) {
      return Optional.empty();
    }
  }

  /** Whether the holder's resources cannot come into order without an operator. */
  boolean isStuck() {
    return Boolean.parseBoolean(WorldJson.field(entry.value(), "stuck"));
  }

  /** Whether it has no lease, and so outlives its holder. */
  boolean isDurable() {
    return Boolean.parseBoolean(WorldJson.field(entry.value(), "durable"));
  }
}
