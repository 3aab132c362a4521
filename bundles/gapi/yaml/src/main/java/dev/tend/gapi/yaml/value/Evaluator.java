package dev.tend.gapi.yaml.value;

import dev.tend.api.Bytes;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.input.Inputs;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.template.Templates;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replaces tags with what they stand for, during one load. */
public final class Evaluator {
  private final Inputs inputs;
  private final GapiContext context;
  private final Map<Path, String> templateFiles = new HashMap<>();
  private @Nullable Templates templates;
  private @Nullable Secrets secrets;

  public Evaluator(Inputs inputs, GapiContext context) {
    this.inputs = inputs;
    this.context = context;
  }

  Node resolve(Node node, Scope scope) throws InvalidGraphException {
    if (!node.extent().unresolved()) {
      return node;
    } else if (node instanceof Node.Tagged tagged) {
      return tagged(tagged, scope);
    } else if (node instanceof Node.Faulty faulty) {
      throw new InvalidGraphException(List.of(faulty.problem()));
    }
    Set<Problem> problems = new LinkedHashSet<>();
    Node resolved;
    if (node instanceof Node.Mapping map) {
      Map<String, Node.Entry> entries = new LinkedHashMap<>();
      for (Node.Entry entry : map.entries().values()) {
        Node value = resolvePart(entry.value(), scope, problems);
        entries.put(entry.key(), new Node.Entry(entry.key(), entry.place(), value));
      }
      resolved = new Node.Mapping(entries, node.place());
    } else {
      List<Node> items = new ArrayList<>();
      for (Node item : Expect.oneOrMore(node)) {
        items.add(resolvePart(item, scope, problems));
      }
      resolved = new Node.Sequence(items, node.place());
    }
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(List.copyOf(problems));
    }
    resolved.extent().check(node.place());
    return resolved;
  }

  private Node resolvePart(Node part, Scope scope, Set<Problem> problems) {
    try {
      return resolve(part, scope);
    } catch (InvalidGraphException invalid) {
      problems.addAll(invalid.problems());
      return part;
    }
  }

  boolean holds(Node condition, Scope scope) throws InvalidGraphException {
    if (condition instanceof Node.Scalar expression) {
      Boolean literal = expression.truth();
      return literal != null
          ? literal
          : templates().holds(expression.text(), expression.place(), scope);
    } else if (condition instanceof Node.Sequence all) {
      for (Node part : all.items()) {
        if (!holds(part, scope)) {
          return false;
        }
      }
      return true;
    } else if (condition instanceof Node.Tagged tagged) {
      // What a tag gives is data, and is never run as an expression.
      return Expect.flag(resolve(tagged, scope), "a " + tagged.sort() + " under \"when\"");
    }
    throw Expect.mismatch(condition, "when takes an expression, as in \"when: port > 1024\"");
  }

  private Node tagged(Node.Tagged tagged, Scope scope) throws InvalidGraphException {
    Place place = tagged.place();
    return switch (tagged.tag()) {
      case VAR ->
          Lookup.follow(Expect.text(tagged.argument(), "the name after !var"), place, scope);
      case FACT ->
          Lookup.follow(
              "facts." + Expect.text(tagged.argument(), "the name after !fact"), place, scope);
      case TEXT -> render(scalar(tagged), place, scope);
      case TEMPLATE -> templateFile(name(tagged, scope), place, scope);
      case REF -> new Node.Opaque(ResourceIds.reference(name(tagged, scope), place));
      case SECRET -> secrets().fetch(resolve(tagged.argument(), scope), place);
      case WORLD -> WorldTag.fetch(worldArgument(tagged, scope), place, inputs.world());
      case BINARY -> binary(scalar(tagged), place);
    };
  }

  private Node worldArgument(Node.Tagged tagged, Scope scope) throws InvalidGraphException {
    return tagged.argument() instanceof Node.Scalar key
        ? render(key.text(), tagged.place(), scope)
        : resolve(tagged.argument(), scope);
  }

  private static String scalar(Node.Tagged tagged) throws InvalidGraphException {
    if (tagged.argument() instanceof Node.Scalar scalar) {
      return scalar.text();
    }
    throw Expect.mismatch(tagged.argument(), tagged.sort() + " takes text in quotes");
  }

  /** YAML allows a node one tag, so a tag that names something takes a template by itself. */
  private String name(Node.Tagged tagged, Scope scope) throws InvalidGraphException {
    return Expect.text(
        render(scalar(tagged), tagged.place(), scope), "the name after " + tagged.sort());
  }

  private Node render(String source, Place place, Scope scope) throws InvalidGraphException {
    return source.indexOf('{') < 0 && !source.startsWith(Templates.HEADER)
        ? Node.Scalar.plain(source, place)
        : templates().render(source, place, scope);
  }

  private Node templateFile(String name, Place place, Scope scope) throws InvalidGraphException {
    Path file = Inputs.nextTo(place, name);
    String source = templateFiles.get(file);
    if (source == null) {
      source = inputs.text(file, place).replace("\r\n", "\n");
      templateFiles.put(file, source);
    }
    return Lookup.at(place, render(source, Place.of(file.toString()), scope));
  }

  private static Node binary(String base64, Place place) throws InvalidGraphException {
    try {
      byte[] bytes = Base64.getDecoder().decode(base64.replaceAll("\\s", ""));
      return new Node.Opaque(new Value.Binary(Bytes.copyOf(bytes), false, place));
    } catch (IllegalArgumentException malformed) {
      throw new InvalidGraphException(place, "!!binary takes Base64, as the base64 command prints");
    }
  }

  private Templates templates() {
    if (templates == null) {
      templates = new Templates();
    }
    return templates;
  }

  private Secrets secrets() {
    if (secrets == null) {
      secrets = new Secrets(inputs, context.machine());
    }
    return secrets;
  }
}
