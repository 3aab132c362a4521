package dev.tend.api.graph;

import java.util.Optional;

/**
 * One thing wrong with a graph. The message gives the cause and, where it can, the cure.
 *
 * @param use the use of a role that led to the place, if it is in a role
 */
public record Problem(Place place, String message, Optional<RoleUse> use) {
  public Problem(Place place, String message) {
    this(place, message, Optional.empty());
  }

  /** The same problem, met in that use of a role. One that names a use already keeps it. */
  public Problem in(Optional<RoleUse> met) {
    return use.isPresent() || met.isEmpty() ? this : new Problem(place, message, met);
  }

  /** The message, followed by the uses of roles that led to it. */
  public String fullMessage() {
    return use.isEmpty() ? message : message + " (in " + use.get().chain() + ")";
  }

  @Override
  public String toString() {
    return place.file().isEmpty() ? fullMessage() : place + ": " + fullMessage();
  }
}
