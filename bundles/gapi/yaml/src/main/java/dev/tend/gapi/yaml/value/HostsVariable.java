package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.input.WorldInputs;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The variable {@code hosts}, and this host's own entry in it, which it publishes. */
public final class HostsVariable {
  private final WorldInputs world;
  private final FactsVariable facts;
  private final boolean worldIsShared;
  private final Place place;
  private Value.@Nullable Mapping vars;
  private @Nullable InvalidGraphException failure;
  private @Nullable YamlNode value;

  public HostsVariable(WorldInputs world, FactsVariable facts, boolean worldIsShared, Place graph) {
    this.place = graph;
    this.world = world;
    this.facts = facts;
    this.worldIsShared = worldIsShared;
  }

  public void setSharedVariables(Value.Mapping vars) {
    this.vars = vars;
  }

  /** This host's own entry cannot be made, so {@code hosts} fails for the same reason. */
  public void failWith(InvalidGraphException why) {
    failure = why;
  }

  /** What to publish, or null if there is nobody to read it or it is not known. */
  public Value.@Nullable Mapping published() throws InvalidGraphException {
    return worldIsShared && vars != null ? ownEntry(vars) : null;
  }

  private Value.Mapping ownEntry(Value.Mapping shared) throws InvalidGraphException {
    return Value.Mapping.of(new TreeMap<>(Map.of("facts", facts.published(), "vars", shared)));
  }

  YamlNode value() throws InvalidGraphException {
    if (failure != null) {
      throw failure;
    } else if (vars == null) {
      throw new InvalidGraphException(
          place,
          "an include, the hostname or a shared variable reads \"hosts\", but they decide what"
              + " this host puts there; read it in a resource");
    } else if (value == null) {
      Map<String, Value.Mapping> published =
          new TreeMap<>(worldIsShared ? world.hosts(place) : Map.of());
      // Our own entry is converted like the others, so that every host renders the same text.
      published.put(facts.hostname(), ownEntry(vars));
      Map<String, YamlNode.Entry> hosts = new LinkedHashMap<>();
      published.forEach(
          (name, it) -> hosts.put(name, new YamlNode.Entry(name, place, host(name, it))));
      value = new YamlNode.Mapping(hosts, place);
    }
    return value;
  }

  /** An entry always has a name, facts and vars, whatever its host has published. */
  private static YamlNode host(String name, Value.Mapping published) {
    Map<String, Object> host = new LinkedHashMap<>();
    host.put("name", name);
    for (String part : List.of("facts", "vars")) {
      Value given = published.get(part).orElse(null);
      host.put(part, given instanceof Value.Mapping ? given : Value.Mapping.EMPTY);
    }
    return ValueConverter.toNode(Value.Mapping.of(host));
  }
}
