package dev.tend.kit;

/** The type of a field {@code state} that takes {@code exists} or {@code absent}. */
public enum Presence {
  EXISTS,
  ABSENT
}
