package dev.tend.engine;

import dev.tend.api.graph.ResourceId;
import java.time.Duration;
import java.util.Optional;

/**
 * What one attempt at a resource took.
 *
 * @param noop whether it was not allowed to change anything
 * @param eventful whether it found the resource out of order, or failed
 * @param repair if it mended drift: the time from the event that told of that to the action's end
 */
public record Effort(
    ResourceId id,
    boolean noop,
    boolean eventful,
    boolean failed,
    Duration check,
    Optional<Duration> repair) {}
