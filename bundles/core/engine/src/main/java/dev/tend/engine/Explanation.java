package dev.tend.engine;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Why a resource stands where it does.
 *
 * @param waitsFor what must happen before it is in order, each in a few words
 */
public record Explanation(
    Status.Entry entry, Optional<LastChange> lastChange, List<String> waitsFor) {
  /** The last change that this process made to the resource. */
  public record LastChange(Instant at, Outcome outcome) {}
}
