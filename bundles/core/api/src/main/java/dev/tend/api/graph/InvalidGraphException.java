package dev.tend.api.graph;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** A graph cannot be used. Carries every problem that was found, not just the first. */
public final class InvalidGraphException extends Exception {
  private static final long serialVersionUID = 1L;

  private final transient List<Problem> problems;
  private final transient Optional<Graph> readable;
  private final transient Set<ResourceId> incomplete;

  public InvalidGraphException(Place place, String message) {
    this(List.of(new Problem(place, message)));
  }

  public InvalidGraphException(List<Problem> problems) {
    this(problems, Optional.empty(), Set.of());
  }

  /**
   * Also hands over what could be read, so that the engine can report the problems that it finds
   * there in the same go. That part is never applied.
   *
   * @param incomplete resources that lack a field because of one of the problems; the engine does
   *     not complain of what they are missing
   */
  public InvalidGraphException(List<Problem> problems, Graph readable, Set<ResourceId> incomplete) {
    this(problems, Optional.of(readable), incomplete);
  }

  private InvalidGraphException(
      List<Problem> problems, Optional<Graph> readable, Set<ResourceId> incomplete) {
    super(problems.stream().map(Problem::toString).collect(Collectors.joining("\n")));
    this.problems = List.copyOf(problems);
    this.readable = readable;
    this.incomplete = Set.copyOf(incomplete);
  }

  public List<Problem> problems() {
    return problems;
  }

  public Optional<Graph> readable() {
    return readable;
  }

  public Set<ResourceId> incomplete() {
    return incomplete;
  }
}
