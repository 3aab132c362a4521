package dev.tend.gapi.yaml.value;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.input.Inputs;
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What this host tells others of itself, and {@code hosts}, which holds what all have told. */
public final class Hosts {
  private static final List<String> PARTS = List.of("facts", "vars");

  private final Inputs inputs;
  private final Facts facts;
  private final boolean worldIsShared;
  private final Place place;
  private Value.@Nullable Mapping vars;
  private @Nullable InvalidGraphException failure;
  private @Nullable Node all;

  public Hosts(Inputs inputs, Facts facts, boolean worldIsShared, Place graph) {
    place = graph;
    this.inputs = inputs;
    this.facts = facts;
    this.worldIsShared = worldIsShared;
  }

  public void share(Value.Mapping vars) {
    this.vars = vars;
  }

  /** This host's own entry cannot be made, so {@code hosts} fails for the same reason. */
  public void withhold(InvalidGraphException why) {
    failure = why;
  }

  /** What to publish, or null if there is nobody to read it or it is not known. */
  public Value.@Nullable Mapping published() throws InvalidGraphException {
    return worldIsShared && vars != null ? own(vars) : null;
  }

  private Value.Mapping own(Value.Mapping shared) throws InvalidGraphException {
    return Value.Mapping.of(
        new TreeMap<>(Map.of("facts", Values.convert(facts.all()), "vars", shared)));
  }

  Node all() throws InvalidGraphException {
    if (failure != null) {
      throw failure;
    } else if (vars == null) {
      throw new InvalidGraphException(
          place,
          "an include, the hostname or a shared variable reads \"hosts\", but they decide what"
              + " this host puts there; read it in a resource");
    } else if (all == null) {
      Map<String, Value.Mapping> told = new TreeMap<>(others());
      // Through values, as the others' come, so that every host renders the same text.
      told.put(facts.hostname(), own(vars));
      Map<String, Node.Entry> hosts = new LinkedHashMap<>();
      told.forEach((name, it) -> hosts.put(name, new Node.Entry(name, place, host(name, it))));
      all = new Node.Mapping(hosts, place);
    }
    return all;
  }

  private Map<String, Value.Mapping> others() throws InvalidGraphException {
    try {
      return worldIsShared ? inputs.world().hosts() : Map.of();
    } catch (Failure unknown) {
      throw Awaited.world(place);
    }
  }

  /** Whatever a host has published, its entry has all the parts. */
  private static Node host(String name, Value.Mapping told) {
    Map<String, Object> host = new LinkedHashMap<>();
    host.put("name", name);
    for (String part : PARTS) {
      host.put(
          part,
          told.get(part).orElse(null) instanceof Value.Mapping map ? map : Value.Mapping.EMPTY);
    }
    return node(Value.Mapping.of(host));
  }

  private static Node node(Value value) {
    return switch (value) {
      case Value.Text text -> Node.Scalar.plain(text.text(), Place.NOWHERE);
      case Value.Sequence list ->
          new Node.Sequence(list.items().stream().map(Hosts::node).toList(), Place.NOWHERE);
      case Value.Mapping map -> {
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        for (Value.Entry entry : map.entries()) {
          entries.put(entry.key(), new Node.Entry(entry.key(), Place.NOWHERE, node(entry.value())));
        }
        yield new Node.Mapping(entries, Place.NOWHERE);
      }
      default -> new Node.Opaque(value);
    };
  }
}
