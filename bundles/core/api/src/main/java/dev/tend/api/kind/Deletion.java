package dev.tend.api.kind;

/** The answer of {@link Context#whenToDelete}. */
public enum Deletion {
  NOW,
  /**
   * Leave it out of this change, and do the rest. It waits for the quiet time or for approval. The
   * engine reports that, and checks the resource again once it may go.
   */
  LATER,
  /** The graph declares it or is made from it, or Tend itself uses it. */
  NEVER
}
