package dev.tend.resource.virt;

import java.util.Locale;

/** The run state of a domain. */
enum PowerState {
  RUNNING,
  PAUSED,
  SHUTOFF,
  CRASHED,
  ASLEEP;

  /** Takes a {@code virDomainState} and its reason. */
  static PowerState of(int state, int reason) {
    return switch (state) {
      case 3 -> isTemporaryPause(reason) ? RUNNING : PAUSED;
      case 5 -> SHUTOFF;
      case 6 -> CRASHED;
      case 7 -> ASLEEP;
      default -> RUNNING;
    };
  }

  /** libvirt itself pauses a guest to migrate, save, dump, stop, snapshot or start it. */
  private static boolean isTemporaryPause(int reason) {
    return switch (reason) {
      case 2, 3, 4, 8, 9, 11, 12 -> true;
      default -> false;
    };
  }

  static PowerState named(String name) {
    return valueOf(name.toUpperCase(Locale.ROOT));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
