package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.service.template.facts.HostFacts;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The variable {@code facts}. Nothing is gathered until a graph reads it, and nothing about the
 * network until it reads one of those facts.
 */
public final class FactsVariable {
  private static final String HOSTNAME = "hostname";
  private static final String INTERFACES = "interfaces";

  private final boolean hostnameIsFixed;
  private String hostname;
  private Map<String, YamlNode.Entry> given = Map.of();
  private YamlNode.@Nullable Mapping value;
  private YamlNode.@Nullable Mapping network;

  public FactsVariable(String hostname, boolean hostnameIsFixed) {
    this.hostname = hostname;
    this.hostnameIsFixed = hostnameIsFixed;
  }

  /** The facts of a host of which only the name is known. Reading any other is an error. */
  public static FactsVariable ofOtherHost(String name) {
    Map<String, YamlNode.Entry> unknown = new LinkedHashMap<>();
    for (String fact : HostFacts.NAMES) {
      YamlNode.Evaluation refusal =
          () -> {
            throw new InvalidGraphException(
                Place.NOWHERE,
                "a variable of %s reads facts.%s, which only that host knows; read it from \"hosts\""
                    .formatted(name, fact));
          };
      unknown.put(fact, entry(fact, new YamlNode.Deferred(Place.NOWHERE, refusal)));
    }
    FactsVariable facts = new FactsVariable(name, true);
    facts.given = unknown;
    return facts;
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

  public String hostname() {
    YamlNode.Entry named = hostnameIsFixed ? null : given.get(HOSTNAME);
    return named != null && named.value() instanceof YamlNode.Scalar name ? name.text() : hostname;
  }

  /** Whether another host's facts have a name. */
  public boolean isHostnameGiven() {
    return given.containsKey(HOSTNAME);
  }

  public String fqdn() throws InvalidGraphException {
    YamlNode fqdn = value().get("fqdn");
    return fqdn != null && fqdn.force() instanceof YamlNode.Scalar name ? name.text() : "";
  }

  YamlNode.Mapping value() {
    if (value == null) {
      Map<String, YamlNode.Entry> facts = new LinkedHashMap<>();
      YamlNode.Entry name = YamlNode.Entry.ofText(HOSTNAME, Place.NOWHERE, hostname);
      facts.put(HOSTNAME, name);
      if (!given.keySet().containsAll(HostFacts.NAMES)) {
        facts.putAll(ValueConverter.toMapping(HostFacts.ofSystem()).entries());
        for (String fact : HostFacts.NETWORK) {
          facts.put(fact, entry(fact, new YamlNode.Deferred(Place.NOWHERE, new NetworkFact(fact))));
        }
      }
      facts.putAll(given);
      if (hostnameIsFixed) {
        facts.put(HOSTNAME, name);
      }
      value = new YamlNode.Mapping(facts, Place.NOWHERE);
    }
    return value;
  }

  /**
   * What other hosts see. Each that reads {@code hosts} loads its graph again when this changes, so
   * the interfaces are cut down to what changes only with the fact {@code addresses}.
   */
  Value published() throws InvalidGraphException {
    Map<String, YamlNode.Entry> facts = new LinkedHashMap<>();
    for (YamlNode.Entry fact : value().entries().values()) {
      YamlNode known = fact.value().force();
      if (fact.key().equals(INTERFACES) && known instanceof YamlNode.Mapping all) {
        known = addressesOf(all);
      }
      facts.put(fact.key(), entry(fact.key(), known));
    }
    return ValueConverter.convert(new YamlNode.Mapping(facts, Place.NOWHERE));
  }

  private static YamlNode addressesOf(YamlNode.Mapping interfaces) {
    Map<String, YamlNode.Entry> used = new LinkedHashMap<>();
    for (YamlNode.Entry device : interfaces.entries().values()) {
      if (device.value() instanceof YamlNode.Mapping all && isInUse(all)) {
        Map<String, YamlNode.Entry> addresses = new LinkedHashMap<>(all.entries());
        addresses.keySet().retainAll(List.of("ipv4", "ipv6"));
        used.put(device.key(), entry(device.key(), new YamlNode.Mapping(addresses, all.place())));
      }
    }
    return new YamlNode.Mapping(used, interfaces.place());
  }

  private static boolean isInUse(YamlNode.Mapping device) {
    return !(device.get("up") instanceof YamlNode.Scalar up && up.text().equals("false"))
        && !(ExpectNode.oneOrMore(device.get("ipv4")).isEmpty()
            && ExpectNode.oneOrMore(device.get("ipv6")).isEmpty());
  }

  private static YamlNode.Entry entry(String name, YamlNode value) {
    return new YamlNode.Entry(name, Place.NOWHERE, value);
  }

  private final class NetworkFact implements YamlNode.Evaluation {
    private final String name;

    NetworkFact(String name) {
      this.name = name;
    }

    @Override
    public YamlNode run() {
      if (network == null) {
        network = ValueConverter.toMapping(HostFacts.ofNetwork());
      }
      return Objects.requireNonNull(network.get(name));
    }
  }
}
