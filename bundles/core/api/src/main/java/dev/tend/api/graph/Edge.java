package dev.tend.api.graph;

/** Says that {@code from} must be in order before {@code to} is checked. */
public record Edge(ResourceId from, ResourceId to, Type type, Place place) {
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
