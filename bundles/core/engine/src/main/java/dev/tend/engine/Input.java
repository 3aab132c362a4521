package dev.tend.engine;

import java.util.List;
import java.util.Optional;

/**
 * Where a graph comes from.
 *
 * @param gapi the GAPI's name; if empty, the ending of the first argument chooses it, and with no
 *     argument there is no graph
 * @param arguments what the GAPI is opened with
 * @param hostname a name for this host that outranks the system's and the graph's
 */
public record Input(Optional<String> gapi, List<String> arguments, Optional<String> hostname) {
  public Input {
    arguments = List.copyOf(arguments);
  }

  /** The GAPI of that name, under the system's own host name. */
  public static Input of(String gapi, String... arguments) {
    return new Input(Optional.of(gapi), List.of(arguments), Optional.empty());
  }
}
