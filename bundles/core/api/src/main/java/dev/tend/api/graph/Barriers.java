package dev.tend.api.graph;

/**
 * The ids of barriers, the points at which the edges of a whole role meet. With them, ordering one
 * role after another takes as many edges as they have resources, and not the product.
 *
 * <p>A barrier is not declared: it exists because an {@link Edge} names it. It is no resource, and
 * is never counted or reported. When it is notified, it notifies along its own notifying edges.
 */
public final class Barriers {
  private static final String START = "role start";
  private static final String END = "role end";

  private Barriers() {}

  public static ResourceId startOf(String name) {
    return new ResourceId(START, name);
  }

  public static ResourceId endOf(String name) {
    return new ResourceId(END, name);
  }

  public static boolean isBarrier(ResourceId id) {
    return id.kind().equals(START) || id.kind().equals(END);
  }
}
