package dev.tend.api.graph;

import java.util.List;
import java.util.Optional;

/**
 * A graph's dealings with the World.
 *
 * @param exports published for other hosts, and applied here only if collected; they may hold no
 *     secret and no reference
 * @param facts what other hosts are to know of this one; it may hold no secret
 */
public record Sharing(
    List<Declaration> exports,
    List<Collect> collects,
    Optional<Value.Mapping> facts,
    List<Gap> gaps) {
  public static final Sharing NONE = new Sharing(List.of(), List.of(), Optional.empty(), List.of());

  public Sharing {
    exports = List.copyOf(exports);
    collects = List.copyOf(collects);
    gaps = List.copyOf(gaps);
  }

  /**
   * A part of the graph that was left out, because it needs something of the World that is not
   * known yet. While there is a gap the exports stay as they were, and nothing is purged or
   * removed.
   *
   * @param resource the one that is missing, if its name is known, with the fields that are; it
   *     fails, and what comes after it waits
   * @param lack what it needs, and where
   */
  public record Gap(Optional<Declaration> resource, Problem lack) {}
}
