package dev.tend.api.machine;

import java.util.OptionalInt;
import java.util.OptionalLong;

/**
 * The mode (all 12 bits), owner and group to give an entry. What is empty is left as it is, or gets
 * the default in a new entry.
 */
public record Access(OptionalInt mode, OptionalLong owner, OptionalLong group) {
  /** Gives nothing. */
  public static final Access KEEP =
      new Access(OptionalInt.empty(), OptionalLong.empty(), OptionalLong.empty());

  public Access withMode(int mode) {
    return new Access(OptionalInt.of(mode), owner, group);
  }

  public Access withOwner(long uid) {
    return new Access(mode, OptionalLong.of(uid), group);
  }

  public Access withGroup(long gid) {
    return new Access(mode, owner, OptionalLong.of(gid));
  }

  /** Whether it gives nothing. */
  public boolean isEmpty() {
    return mode.isEmpty() && owner.isEmpty() && group.isEmpty();
  }
}
