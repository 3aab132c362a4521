package dev.tend.gapi.yaml;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import org.jspecify.annotations.Nullable;

/**
 * One end of an edge, and where it is named.
 *
 * @param use the use of a role that has the edge as a shorthand, if this end is that use
 */
record EdgeEnd(ResourceId id, Place place, @Nullable RoleInstance use) {}
