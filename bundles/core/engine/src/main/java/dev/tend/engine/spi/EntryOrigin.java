package dev.tend.engine.spi;

import org.jspecify.annotations.Nullable;

/**
 * Where an entry of a purged folder came from: the graph, or the source of the resource of this
 * kind that mirrors into this folder.
 */
public record EntryOrigin(String kind, String folder) {
  public static final EntryOrigin GRAPH = new EntryOrigin("", "");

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
