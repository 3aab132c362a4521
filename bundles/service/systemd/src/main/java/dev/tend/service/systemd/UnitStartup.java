package dev.tend.service.systemd;

import java.util.Locale;
import java.util.Set;

/** Whether a unit starts at boot. */
public enum UnitStartup {
  ENABLED,
  DISABLED,
  /** It cannot be started at all. */
  MASKED;

  /** Whether one of systemd's states of a unit file will do. Some cannot be switched either way. */
  public boolean isMetBy(String found) {
    return switch (this) {
      case ENABLED ->
          Set.of("enabled", "static", "indirect", "generated", "transient").contains(found);
      case DISABLED -> !found.startsWith("enabled");
      case MASKED -> found.equals("masked");
    };
  }

  /** As systemd and graphs write it. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
