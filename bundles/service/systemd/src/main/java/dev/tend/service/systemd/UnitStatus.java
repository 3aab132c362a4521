package dev.tend.service.systemd;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The status of a unit at the moment when {@link UnitLoader} found it. */
public final class UnitStatus {
  private final UnitName name;
  private final Map<?, ?> properties;
  private final boolean outdated;

  UnitStatus(UnitName name, Map<?, ?> properties, boolean outdated) {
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
    return new UnitName(textProperty("Id"));
  }

  /** Whether systemd has found no file for it. */
  public boolean isMissing() {
    return textProperty("LoadState").equals("not-found");
  }

  public boolean isMasked() {
    return textProperty("LoadState").equals("masked");
  }

  public boolean isRunning() {
    return Set.of("active", "reloading", "refreshing").contains(textProperty("ActiveState"));
  }

  /** Whether it is inactive or failed. While starting or stopping, it is not running either. */
  public boolean isStopped() {
    return Set.of("inactive", "failed").contains(textProperty("ActiveState"));
  }

  /** "running", "stopped", or else systemd's own word, such as "failed" or "activating". */
  public String state() {
    String state = textProperty("ActiveState");
    String idle = state.equals("inactive") ? "stopped" : state;
    return isRunning() ? "running" : idle;
  }

  /** The state in the words of its type, such as "exited" or "elapsed". */
  public String subState() {
    return textProperty("SubState");
  }

  /** Whether it has been started since the machine booted. */
  public boolean hasBeenStarted() {
    return !startTime().equals(Instant.EPOCH);
  }

  public boolean canReload() {
    return flagProperty("CanReload");
  }

  /** Whether its files have changed since systemd read them. */
  public boolean isOutdated() {
    return outdated;
  }

  /** Whether it is on its way to another state. One that waits to restart may do so for ever. */
  boolean isBusy() {
    return !job().equals("/")
        || !(isRunning() || isStopped() || subState().startsWith("auto-restart"));
  }

  /** The object path of its job, or "/" if it has none. */
  String job() {
    return listProperty("Job").getLast();
  }

  Instant startTime() {
    long micros = properties.get("InactiveExitTimestamp") instanceof Long time ? time : 0;
    return Instant.EPOCH.plusNanos(TimeUnit.MICROSECONDS.toNanos(micros));
  }

  String textProperty(String property) {
    return properties.get(property) instanceof String text ? text : "";
  }

  boolean flagProperty(String property) {
    return properties.get(property) instanceof Boolean flag && flag;
  }

  List<String> listProperty(String property) {
    return properties.get(property) instanceof List<?> items
        ? items.stream().map(String::valueOf).toList()
        : List.of();
  }
}
