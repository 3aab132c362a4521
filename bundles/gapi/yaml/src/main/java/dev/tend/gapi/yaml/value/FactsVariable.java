package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a graph may know of its host. Nothing is gathered until a graph asks. */
public final class FactsVariable {
  private final boolean hostnameIsFixed;
  private String hostname;
  private Map<String, YamlNode.Entry> given = Map.of();
  private @Nullable YamlNode value;

  public FactsVariable(String hostname, boolean hostnameIsFixed) {
    this.hostname = hostname;
    this.hostnameIsFixed = hostnameIsFixed;
  }

  /** Takes another host's facts. Each replaces the local one whole, so that no two systems mix. */
  public void replace(YamlNode.Mapping facts) {
    given = facts.entries();
    value = null;
  }

  /** Takes the name that the graph gives this host. */
  public void setHostname(String hostname) {
    this.hostname = hostname;
    value = null;
  }

  String hostname() {
    YamlNode.Entry named = hostnameIsFixed ? null : given.get("hostname");
    return named != null && named.value() instanceof YamlNode.Scalar name ? name.text() : hostname;
  }

  YamlNode value() {
    if (value == null) {
      Map<String, YamlNode.Entry> facts = new LinkedHashMap<>();
      put(facts, "hostname", hostname);
      new LocalFacts(Path.of("/")).gather().forEach((name, fact) -> put(facts, name, fact));
      facts.putAll(given);
      if (hostnameIsFixed) {
        put(facts, "hostname", hostname);
      }
      value = new YamlNode.Mapping(facts, Place.NOWHERE);
    }
    return value;
  }

  private static void put(Map<String, YamlNode.Entry> facts, String name, Object fact) {
    facts.put(name, new YamlNode.Entry(name, Place.NOWHERE, node(fact)));
  }

  private static YamlNode node(Object fact) {
    if (fact instanceof Map<?, ?> map) {
      Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
      map.forEach((name, value) -> put(entries, name.toString(), value));
      return new YamlNode.Mapping(entries, Place.NOWHERE);
    } else if (fact instanceof List<?> list) {
      return new YamlNode.Sequence(list.stream().map(FactsVariable::node).toList(), Place.NOWHERE);
    }
    return YamlNode.Scalar.plain(fact.toString(), Place.NOWHERE);
  }
}
