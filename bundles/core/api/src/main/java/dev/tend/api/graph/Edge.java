package dev.tend.api.graph;

import java.util.Optional;

/**
 * Says that {@code from} must be in order before {@code to} is checked.
 *
 * @param use the use of a role in which it is written, if any
 * @param yields for an edge between a {@linkplain Barriers barrier} and a resource: if it would
 *     close a cycle, the resource is instead joined to each thing beyond the barrier that closes
 *     none
 */
public record Edge(
    ResourceId from, ResourceId to, Type type, Place place, Optional<RoleUse> use, boolean yields) {
  /** An edge outside any role. */
  public Edge(ResourceId from, ResourceId to, Type type, Place place) {
    this(from, to, type, place, Optional.empty(), false);
  }

  /** Whether a change of {@code from} also refreshes {@code to}. */
  public enum Type {
    /**
     * The author did not say. It only orders, unless the kind of {@code from} notifies by default.
     */
    PLAIN,
    /** It only orders. */
    ORDER,
    /** It orders and refreshes. */
    NOTIFY,
    /**
     * It only says which should go first when both are new or changed. It passes on no failure,
     * holds up no repair, and gives way to edges that contradict it.
     */
    PREFER
  }
}
