package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.Node;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a graph may know of its host. Nothing is gathered until a graph asks. */
public final class Facts {
  private final boolean hostnameIsFixed;
  private String hostname;
  private Map<String, Node.Entry> given = Map.of();
  private @Nullable Node all;

  public Facts(String hostname, boolean hostnameIsFixed) {
    this.hostname = hostname;
    this.hostnameIsFixed = hostnameIsFixed;
  }

  /** Takes another host's facts. Each replaces the local one whole, so that no two systems mix. */
  public void replace(Node.Mapping facts) {
    given = facts.entries();
    all = null;
  }

  /** Takes the name that the graph gives this host. */
  public void rename(String hostname) {
    this.hostname = hostname;
    all = null;
  }

  String hostname() {
    Node.Entry named = hostnameIsFixed ? null : given.get("hostname");
    return named != null && named.value() instanceof Node.Scalar name ? name.text() : hostname;
  }

  Node all() {
    if (all == null) {
      Map<String, Node.Entry> facts = new LinkedHashMap<>();
      put(facts, "hostname", hostname);
      new LocalFacts(Path.of("/")).gather().forEach((name, fact) -> put(facts, name, fact));
      facts.putAll(given);
      if (hostnameIsFixed) {
        put(facts, "hostname", hostname);
      }
      all = new Node.Mapping(facts, Place.NOWHERE);
    }
    return all;
  }

  private static void put(Map<String, Node.Entry> facts, String name, Object fact) {
    facts.put(name, new Node.Entry(name, Place.NOWHERE, node(fact)));
  }

  private static Node node(Object fact) {
    if (fact instanceof Map<?, ?> map) {
      Map<String, Node.Entry> entries = new LinkedHashMap<>();
      map.forEach((name, value) -> put(entries, name.toString(), value));
      return new Node.Mapping(entries, Place.NOWHERE);
    } else if (fact instanceof List<?> list) {
      return new Node.Sequence(list.stream().map(Facts::node).toList(), Place.NOWHERE);
    }
    return Node.Scalar.plain(fact.toString(), Place.NOWHERE);
  }
}
