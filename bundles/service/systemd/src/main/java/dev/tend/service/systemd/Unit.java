package dev.tend.service.systemd;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** What a unit was like at one moment. */
public final class Unit {
  private final UnitName name;
  private final Map<?, ?> properties;
  private final boolean outdated;

  Unit(UnitName name, Map<?, ?> properties, boolean outdated) {
    this.name = name;
    this.properties = properties;
    this.outdated = outdated;
  }

  /** The name that was asked for. */
  public UnitName name() {
    return name;
  }

  /** Its real name, which differs for an alias. */
  UnitName id() {
    return new UnitName(text("Id"));
  }

  public boolean isMissing() {
    return text("LoadState").equals("not-found");
  }

  public boolean isMasked() {
    return text("LoadState").equals("masked");
  }

  public boolean isRunning() {
    return Set.of("active", "reloading", "refreshing").contains(text("ActiveState"));
  }

  public boolean isStopped() {
    return Set.of("inactive", "failed").contains(text("ActiveState"));
  }

  /** In a graph's words where it has any, and otherwise in systemd's. */
  public String state() {
    String state = text("ActiveState");
    return isRunning() ? "running" : state.equals("inactive") ? "stopped" : state;
  }

  /** The state in the words of its type, such as "exited" or "elapsed". */
  public String subState() {
    return text("SubState");
  }

  /** Whether it has been started since the machine booted. */
  public boolean hasBeenStarted() {
    return !started().equals(Instant.EPOCH);
  }

  public boolean canReload() {
    return flag("CanReload");
  }

  /** Whether its files have changed since systemd read them. */
  public boolean isOutdated() {
    return outdated;
  }

  /** Whether it is on its way to another state. The pause before a restart may never end. */
  boolean isBusy() {
    return !job().equals("/")
        || !(isRunning() || isStopped() || text("SubState").startsWith("auto-restart"));
  }

  /** The path of its job, or the root. */
  String job() {
    return texts("Job").getLast();
  }

  Instant started() {
    long micros = properties.get("InactiveExitTimestamp") instanceof Long time ? time : 0;
    return Instant.EPOCH.plusNanos(TimeUnit.MICROSECONDS.toNanos(micros));
  }

  String text(String property) {
    return properties.get(property) instanceof String text ? text : "";
  }

  boolean flag(String property) {
    return properties.get(property) instanceof Boolean flag && flag;
  }

  List<String> texts(String property) {
    return properties.get(property) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }
}
