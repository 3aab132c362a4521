package dev.tend.service.systemd;

import java.util.Locale;
import java.util.Set;

/** Whether a unit starts at boot. */
public enum UnitStartup {
  ENABLED,
  DISABLED,
  /** It cannot be started at all. */
  MASKED;

  /** Whether a state from {@link UnitEnablement#stateOf} will do. A static unit meets both. */
  public boolean isMetBy(String found) {
    return switch (this) {
      case ENABLED ->
          Set.of("enabled", "static", "indirect", "generated", "transient").contains(found);
      case DISABLED -> !found.startsWith("enabled");
      case MASKED -> found.equals("masked");
    };
  }

  /** The word that systemd and graphs use. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
