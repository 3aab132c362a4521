package dev.tend.gapi.yaml.value;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.WorldInputs;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.List;
import java.util.Optional;

/** Evaluates {@code !world}. */
final class WorldTag {
  private static final List<String> KEYS = List.of("key", "default");

  private WorldTag() {}

  static YamlNode fetch(YamlNode argument, Place place, WorldInputs world)
      throws InvalidGraphException {
    YamlNode name = argument;
    YamlNode.Entry fallback = null;
    if (argument instanceof YamlNode.Mapping options) {
      name = options.get("key");
      fallback = options.entries().get("default");
      if (name == null || !KEYS.containsAll(options.entries().keySet())) {
        throw new InvalidGraphException(place, "!world takes KEY, or {key: KEY, default: VALUE}");
      }
    }
    String key = ExpectNode.text(name, "the key after !world");
    Optional<String> value;
    try {
      value = world.string(key);
    } catch (Failure unknown) {
      // The default is only for a key that is known to be missing.
      throw WorldProblems.unreachable(place);
    }
    if (value.isPresent()) {
      return YamlNode.Scalar.plain(value.get(), place);
    } else if (fallback == null) {
      throw WorldProblems.missingKey(key, place);
    }
    return fallback.value();
  }
}
