package dev.tend.engine.compile;

import dev.tend.api.graph.Place;

/** The one edge between two steps, merged from all that ask for it. */
public final class StepEdge {
  private final Step from;
  private final Step to;
  private final boolean auto;
  private final Place place;
  private boolean notifies;

  /** Whether it is only a guess, which is dropped from a cycle without a note. */
  boolean suggested;

  StepEdge(Step from, Step to, boolean auto, Place place) {
    this.from = from;
    this.to = to;
    this.auto = auto;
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
    return auto;
  }

  Place place() {
    return place;
  }

  void alsoNotify() {
    notifies = true;
  }
}
