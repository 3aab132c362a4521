package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.service.template.facts.HostFacts;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The variable {@code facts}. Nothing is gathered until a graph reads it. */
public final class FactsVariable {
  private final boolean hostnameIsFixed;
  private String hostname;
  private Map<String, YamlNode.Entry> given = Map.of();
  private @Nullable YamlNode value;

  public FactsVariable(String hostname, boolean hostnameIsFixed) {
    this.hostname = hostname;
    this.hostnameIsFixed = hostnameIsFixed;
  }

  /** Uses another host's facts. Each replaces the local one whole, so that no two systems mix. */
  public void replace(YamlNode.Mapping facts) {
    given = facts.entries();
    value = null;
  }

  /** Uses the name that the graph gives this host. */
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
      YamlNode.Entry name = YamlNode.Entry.ofText("hostname", Place.NOWHERE, hostname);
      facts.put(name.key(), name);
      facts.putAll(ValueConverter.toMapping(HostFacts.ofThisHost()).entries());
      facts.putAll(given);
      if (hostnameIsFixed) {
        facts.put(name.key(), name);
      }
      value = new YamlNode.Mapping(facts, Place.NOWHERE);
    }
    return value;
  }
}
