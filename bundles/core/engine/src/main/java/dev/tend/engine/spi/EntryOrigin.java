package dev.tend.engine.spi;

import org.jspecify.annotations.Nullable;

/** The mirror whose source has supplied an entry: the resource of this kind in this folder. */
public record EntryOrigin(String kind, String folder) {
  // Written out because the generated methods are linked on first use, which slows start-up.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof EntryOrigin that
        && kind.equals(that.kind)
        && folder.equals(that.folder);
  }

  @Override
  public int hashCode() {
    return 31 * kind.hashCode() + folder.hashCode();
  }
}
