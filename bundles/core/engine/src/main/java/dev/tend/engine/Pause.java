package dev.tend.engine;

import dev.tend.api.graph.ResourceId;
import java.time.Instant;
import java.util.Optional;

/**
 * An operator's order to change nothing.
 *
 * @param resource the one that it holds for; if empty, it holds for all
 * @param until when it ends by itself, if it does
 * @param reason the GAPI's words, if the order came through the GAPI, which alone can end it
 */
public record Pause(
    Optional<ResourceId> resource, Optional<Instant> until, Optional<String> reason) {
  public Pause(Optional<ResourceId> resource, Optional<Instant> until) {
    this(resource, until, Optional.empty());
  }
}
