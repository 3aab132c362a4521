package dev.tend.api.kind;

import java.util.List;

/**
 * What a {@link Surveyor} has found of one resource. A path stands for all below it too. The edges
 * that follow give way to every other edge, and nothing is claimed or locked.
 *
 * @param supplies what it brings: it comes before those that own, touch or need these
 * @param reads what governs it: it comes after those that own or touch these
 */
public record Footprint(List<Uid> supplies, List<Uid> reads) {
  public static final Footprint NONE = new Footprint(List.of(), List.of());

  public Footprint {
    supplies = List.copyOf(supplies);
    reads = List.copyOf(reads);
  }
}
