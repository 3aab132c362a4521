package dev.tend.kit;

/** The {@code state} of something that is there or is not. */
public enum Presence {
  EXISTS,
  ABSENT
}
