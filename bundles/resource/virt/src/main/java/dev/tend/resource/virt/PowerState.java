package dev.tend.resource.virt;

import java.util.Locale;
import java.util.Set;

/** The run state of a domain. */
enum PowerState {
  RUNNING,
  PAUSED,
  SHUTOFF,
  CRASHED,
  ASLEEP;

  /**
   * The reasons of libvirt's own pauses: to migrate, save, dump, stop, snapshot or start a guest.
   */
  private static final Set<Integer> TEMPORARY_PAUSES = Set.of(2, 3, 4, 8, 9, 11, 12);

  /** Takes a {@code virDomainState} and its reason. */
  static PowerState of(int state, int reason) {
    return switch (state) {
      case 3 -> TEMPORARY_PAUSES.contains(reason) ? RUNNING : PAUSED;
      case 5 -> SHUTOFF;
      case 6 -> CRASHED;
      case 7 -> ASLEEP;
      default -> RUNNING;
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
