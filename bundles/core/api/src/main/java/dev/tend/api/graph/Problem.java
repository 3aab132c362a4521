package dev.tend.api.graph;

/** One thing wrong with a graph. The message gives the cause and, where it can, the cure. */
public record Problem(Place place, String message) {
  @Override
  public String toString() {
    return place.file().isEmpty() ? message : place + ": " + message;
  }
}
