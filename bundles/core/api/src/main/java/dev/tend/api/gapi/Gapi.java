package dev.tend.api.gapi;

import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** A front end that produces graphs. Publish it as a component, named by {@link GapiName}. */
@ConsumerType
public interface Gapi {
  /** The endings of the file names that choose this GAPI, such as {@code .yaml}. */
  default List<String> extensions() {
    return List.of();
  }

  /**
   * The flags that this GAPI adds to the commands that read a graph. Those that the user types are
   * in {@link GapiContext#arguments}. A flag is left out if Tend or another GAPI already has one of
   * its names.
   */
  default List<GapiFlag> flags() {
    return List.of();
  }

  /**
   * Starts producing graphs. Call {@link GapiContext#signal} once when the first can be asked for,
   * even when not watching, and again whenever it may have changed.
   *
   * @throws InvalidGraphException if the arguments are wrong
   */
  GraphSource open(GapiContext context) throws InvalidGraphException;
}
