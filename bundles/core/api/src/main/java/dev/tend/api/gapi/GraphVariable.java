package dev.tend.api.gapi;

import dev.tend.api.graph.Place;
import java.util.List;
import java.util.Optional;

/**
 * A variable as {@code tend vars} shows it.
 *
 * @param json its value, with the text {@code "(secret)"} in place of each secret; {@code null} if
 *     there is an error
 * @param error why it has no value
 * @param places where it is declared: first the place that wins, then those that it overrides. The
 *     command line is {@link Place#NOWHERE}, and a variable that the GAPI provides has none.
 */
public record GraphVariable(String name, String json, Optional<String> error, List<Place> places) {
  public GraphVariable {
    places = List.copyOf(places);
  }
}
