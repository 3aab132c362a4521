package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads variables as Ansible does. Text with Jinja's braces becomes a template that is yet to be
 * evaluated, and a blank is none. Scalars keep the text that was typed, because a field such as
 * {@code mode} needs 0644; they are marked, so that a template sees the value of YAML 1.1.
 */
public final class AnsibleVariablesParser {
  private final boolean findsTemplates;

  /** Aliases share their nodes, and must go on doing so, or a small file could fill the memory. */
  private final IdentityHashMap<YamlNode, YamlNode> converted = new IdentityHashMap<>();

  private AnsibleVariablesParser(boolean findsTemplates) {
    this.findsTemplates = findsTemplates;
  }

  /**
   * Parses a YAML or JSON file, which may be empty, and may use the tags of a graph.
   *
   * @param problems receives the mistakes that leave the rest readable
   */
  public static YamlNode.Mapping parse(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    if (text.startsWith("$ANSIBLE_VAULT;")) {
      throw new InvalidGraphException(List.of(refuseVault(Place.of(file)).problem()));
    }
    YamlNode root = DocumentParser.parse(file, text, problems);
    return root instanceof YamlNode.Null
        ? new YamlNode.Mapping(Map.of(), Place.of(file))
        : ExpectNode.map(
            convert(root, true), "a file of Ansible's variables must be a map of names to values");
  }

  static YamlNode convert(YamlNode node, boolean findsTemplates) {
    return new AnsibleVariablesParser(findsTemplates).node(node);
  }

  /** It is reported only if it is used, so a stronger variable can take its place. */
  static YamlNode.Faulty refuseVault(Place place) {
    return new YamlNode.Faulty(
        new Problem(
            place,
            "Tend cannot read Ansible Vault; decrypt the value with ansible-vault, encrypt it with"
                + " \"tend secret encrypt\", and write !secret {age: FILE}"));
  }

  private YamlNode node(YamlNode node) {
    if (node instanceof YamlNode.Scalar scalar) {
      return scalar(scalar);
    } else if (node instanceof YamlNode.Null) {
      return new YamlNode.Null(node.place()).asAnsible();
    }
    YamlNode result = converted.get(node);
    if (result == null) {
      result = collection(node);
      converted.put(node, result);
    }
    return result;
  }

  /** A scalar that is marked already stands under {@code !unsafe}. */
  private YamlNode scalar(YamlNode.Scalar scalar) {
    String text = scalar.text();
    if (scalar.fromAnsible()) {
      return scalar;
    } else if (!findsTemplates) {
      return new YamlNode.Scalar(text, false, scalar.place()).asAnsible();
    }
    return text.contains("{{") || text.contains("{%") || text.contains("{#")
        ? new YamlNode.Tagged(YamlTag.ANSIBLE_TEMPLATE, scalar, scalar.place())
        : scalar.asAnsible();
  }

  private YamlNode collection(YamlNode node) {
    if (node instanceof YamlNode.Sequence list) {
      List<YamlNode> items = new ArrayList<>(list.items().size());
      for (YamlNode item : list.items()) {
        items.add(node(item));
      }
      return new YamlNode.Sequence(items, node.place()).asAnsible();
    } else if (node instanceof YamlNode.Mapping map) {
      return mapping(map);
    }
    return node;
  }

  /** JSON has no tags, so ansible-inventory writes {@code !unsafe} and {@code !vault} as maps. */
  private YamlNode mapping(YamlNode.Mapping map) {
    YamlNode unsafe = map.get("__ansible_unsafe");
    if (unsafe != null) {
      return convert(unsafe, false);
    } else if (map.get("__ansible_vault") != null) {
      return refuseVault(map.place());
    }
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    for (YamlNode.Entry entry : map.entries().values()) {
      entries.put(entry.key(), new YamlNode.Entry(entry.key(), entry.place(), node(entry.value())));
    }
    return new YamlNode.Mapping(entries, map.place()).asAnsible();
  }
}
