package dev.tend.api.kind;

import java.util.List;

/**
 * What a {@link Surveyor} has found of one resource. A path stands for all below it too. The edges
 * that follow give way to every other edge, and nothing is claimed or locked.
 *
 * @param supplies what it brings: it comes before those that own, touch or need these
 * @param reads what governs it: it comes after those that own or touch these
 * @param keeps files that it manages, which count as declared, so that no purge deletes them
 */
public record Footprint(List<Uid> supplies, List<Uid> reads, List<Uid> keeps) {
  public static final Footprint NONE = new Footprint(List.of(), List.of());

  public Footprint {
    supplies = List.copyOf(supplies);
    reads = List.copyOf(reads);
    keeps = List.copyOf(keeps);
  }

  public Footprint(List<Uid> supplies, List<Uid> reads) {
    this(supplies, reads, List.of());
  }
}
