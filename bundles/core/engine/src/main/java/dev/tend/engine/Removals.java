package dev.tend.engine;

/**
 * What may be undone, purged or mirrored away.
 *
 * @param most more removals than this at once need approval
 * @param approved whether they have it
 * @param adopt whether records of the same graph name from another source count as this graph's
 * @param destroy whether to take the graph as empty; it needs no approval
 */
public record Removals(int most, boolean approved, boolean adopt, boolean destroy) {
  public static final Removals DEFAULT = new Removals(20, false, false, false);
}
