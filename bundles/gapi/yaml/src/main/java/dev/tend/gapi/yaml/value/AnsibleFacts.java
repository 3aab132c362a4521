package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The facts under Ansible's names: in {@code ansible_facts}, and each as {@code ansible_NAME}. */
final class AnsibleFacts implements VariableSource {
  private static final String PREFIX = "ansible_";
  private static final String ALL = "ansible_facts";
  private static final List<String> NAMES =
      List.of(
          "all_ipv4_addresses",
          "all_ipv6_addresses",
          "architecture",
          "default_ipv4",
          "default_ipv6",
          "distribution",
          "distribution_major_version",
          "distribution_release",
          "distribution_version",
          "domain",
          "fqdn",
          "hostname",
          "interfaces",
          "kernel",
          "memtotal_mb",
          "nodename",
          "os_family",
          "processor_nproc",
          "processor_vcpus",
          "system");

  /** Ansible's spelling of an id or a family, where that is not just capitalised. */
  private static final Map<String, String> SPELLINGS =
      Map.ofEntries(
          Map.entry("almalinux", "AlmaLinux"),
          Map.entry("amzn", "Amazon"),
          Map.entry("arch", "Archlinux"),
          Map.entry("centos", "CentOS"),
          Map.entry("linuxmint", "Linux Mint"),
          Map.entry("ol", "OracleLinux"),
          Map.entry("opensuse-leap", "openSUSE Leap"),
          Map.entry("opensuse-tumbleweed", "openSUSE Tumbleweed"),
          Map.entry("raspbian", "Debian"),
          Map.entry("redhat", "RedHat"),
          Map.entry("rhel", "RedHat"),
          Map.entry("sles", "SLES"));

  private final VariableScope scope;

  AnsibleFacts(VariableScope scope) {
    this.scope = scope;
  }

  @Override
  public Collection<String> names() {
    return Stream.concat(Stream.of(ALL), NAMES.stream().map(PREFIX::concat)).toList();
  }

  @Override
  public @Nullable YamlNode get(String name) throws InvalidGraphException {
    if (name.equals(ALL)) {
      Map<String, YamlNode.Entry> all = new LinkedHashMap<>();
      for (String key : NAMES) {
        YamlNode value = new YamlNode.Deferred(Place.NOWHERE, () -> valueOf(key));
        all.put(key, new YamlNode.Entry(key, Place.NOWHERE, value));
      }
      return new YamlNode.Mapping(all, Place.NOWHERE).asAnsible();
    }
    String key = name.startsWith(PREFIX) ? name.substring(PREFIX.length()) : "";
    return NAMES.contains(key) ? valueOf(key) : null;
  }

  private YamlNode valueOf(String name) throws InvalidGraphException {
    return switch (name) {
      case "all_ipv4_addresses" -> ipv4Addresses();
      case "all_ipv6_addresses" -> ipv6Addresses();
      case "default_ipv4", "default_ipv6" -> fact(name).asAnsible();
      case "distribution" -> text(spelled(textOf("os.id")));
      case "distribution_major_version" -> text(firstPart(textOf("os.version")));
      case "distribution_release" -> text(textOf("os.codename"));
      case "distribution_version" -> text(textOf("os.version"));
      case "hostname" -> text(firstPart(textOf("nodename")));
      case "interfaces" -> list(interfaces().keySet());
      case "memtotal_mb" -> fact("memory_mb").asAnsible();
      case "os_family" -> text(spelled(textOf("os.family")));
      case "processor_nproc", "processor_vcpus" -> fact("processors").asAnsible();
      case "system" -> text("Linux");
      default -> text(textOf(name));
    };
  }

  private YamlNode ipv4Addresses() throws InvalidGraphException {
    List<String> found = new ArrayList<>();
    for (YamlNode item : ExpectNode.oneOrMore(fact("addresses"))) {
      if (item instanceof YamlNode.Scalar address && !address.text().contains(":")) {
        found.add(address.text());
      }
    }
    return list(found);
  }

  /** The interfaces have them in the short form, as Ansible does. */
  private YamlNode ipv6Addresses() throws InvalidGraphException {
    List<String> found = new ArrayList<>();
    for (YamlNode.Entry device : interfaces().values()) {
      if (device.value() instanceof YamlNode.Mapping it && !device.key().equals("lo")) {
        for (YamlNode item : ExpectNode.oneOrMore(it.get("ipv6"))) {
          if (item instanceof YamlNode.Mapping address
              && address.get("address") instanceof YamlNode.Scalar text) {
            found.add(text.text());
          }
        }
      }
    }
    return list(found);
  }

  private Map<String, YamlNode.Entry> interfaces() throws InvalidGraphException {
    return ExpectNode.map(fact("interfaces"), "facts.interfaces must be a map").entries();
  }

  private YamlNode fact(String path) throws InvalidGraphException {
    return scope.follow("facts." + path, Place.NOWHERE);
  }

  private String textOf(String path) throws InvalidGraphException {
    return fact(path) instanceof YamlNode.Scalar scalar ? scalar.text() : "";
  }

  private static String firstPart(String dotted) {
    return dotted.split("\\.", 2)[0];
  }

  private static String spelled(String id) {
    return id.isEmpty()
        ? id
        : SPELLINGS.getOrDefault(id, Character.toUpperCase(id.charAt(0)) + id.substring(1));
  }

  private static YamlNode list(Collection<String> texts) {
    List<YamlNode> items = texts.stream().map(AnsibleFacts::text).toList();
    return new YamlNode.Sequence(items, Place.NOWHERE).asAnsible();
  }

  private static YamlNode text(String text) {
    return new YamlNode.Scalar(text, false, Place.NOWHERE).asAnsible();
  }
}
