package dev.tend.engine.compile;

import dev.tend.api.graph.Place;

/** The one edge between two steps, merged from all that ask for it. */
public final class StepEdge {
  /** Why the edge exists, which decides what happens if it closes a cycle. */
  enum Source {
    /** The graph spells it out, so a cycle refuses the graph. */
    EXPLICIT,
    /** It joins a resource to its role's barrier, and is led around that to avoid a cycle. */
    YIELDING,
    /** It follows from UIDs, a collect or a role, and is left out of a cycle with a note. */
    AUTO,
    /** It is guessed from a footprint, and is left out of a cycle without a note. */
    GUESSED
  }

  private final Step from;
  private final Step to;
  private final Source source;
  private final Place place;
  private boolean notifies;

  StepEdge(Step from, Step to, Source source, Place place) {
    this.from = from;
    this.to = to;
    this.source = source;
    this.place = place;
  }

  public Step from() {
    return from;
  }

  public Step to() {
    return to;
  }

  public boolean notifies() {
    return notifies;
  }

  boolean auto() {
    return source != Source.EXPLICIT;
  }

  boolean isGuessed() {
    return source == Source.GUESSED;
  }

  boolean yields() {
    return source == Source.YIELDING;
  }

  Place place() {
    return place;
  }

  void alsoNotify() {
    notifies = true;
  }
}
