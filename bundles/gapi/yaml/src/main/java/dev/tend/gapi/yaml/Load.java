package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.Inputs;
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Documents;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import dev.tend.gapi.yaml.value.Evaluator;
import dev.tend.gapi.yaml.value.Facts;
import dev.tend.gapi.yaml.value.Hosts;
import dev.tend.gapi.yaml.value.Scope;
import dev.tend.gapi.yaml.value.Variables;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * One reading of a graph and all that it draws on. It carries on past as many problems as it can.
 */
final class Load {
  private static final List<String> KEYS =
      List.of(
          "graph",
          "comment",
          "hostname",
          Destinations.KEY,
          "include",
          "vars",
          "resources",
          "edges",
          "collect",
          "share",
          OnRemove.KEY);
  private static final List<String> OTHER_KEYS = List.of("types");

  private final Arguments arguments;
  private final GapiContext context;
  private final Inputs inputs;
  private final Problems problems = new Problems();
  private final Draft draft = new Draft(problems);
  private final Variables variables = new Variables(problems);
  private final Facts facts;
  private final Hosts hosts;
  private final Scope scope;
  private boolean forThisMachine;
  private String name = "";
  private Optional<String> hostname = Optional.empty();

  Load(Arguments arguments, GapiContext context, Inputs inputs) {
    this.arguments = arguments;
    this.context = context;
    this.inputs = inputs;
    this.forThisMachine = !context.isOnlyExamined();
    this.facts = new Facts(context.hostname(), context.isHostnameFixed());
    this.hosts =
        new Hosts(
            inputs, facts, context.world().isShared(), Place.of(arguments.graph().toString()));
    this.scope = new Scope(new Evaluator(inputs, context), variables, facts, hosts);
  }

  /** Reads the graph as the host with these facts would. */
  void assume(Node.Mapping foreign) {
    facts.replace(foreign);
    forThisMachine = false;
  }

  void read() {
    try {
      Node.Mapping root =
          map(arguments.graph(), "a graph must be a map that starts \"graph: NAME\"");
      if (forThisMachine && !arguments.here()) {
        Destinations.requireNone(root);
      }
      readArguments();
      variables.enter(root.get("vars"));
      readHostname(root);
      List<Node.Mapping> files =
          new Includes(inputs, variables, scope, draft, problems).follow(arguments.graph(), root);
      readName(root);
      readShared(files);
      readOnRemove(root);
      Headcount.limit(files, scope);
      ResourceReader resources = new ResourceReader(scope, draft, problems);
      EdgeReader edges = new EdgeReader(scope, draft, problems);
      for (Node.Mapping file : files) {
        problems.addUnknownKeys(file, "a graph", KEYS, OTHER_KEYS);
        resources.read(file);
        edges.read(file);
        Node collects = file.get("collect");
        if (collects != null) {
          new CollectReader(scope, draft, problems).readAll(collects);
        }
      }
    } catch (InvalidGraphException fatal) {
      draft.lose(fatal);
    }
  }

  Graph graph() throws InvalidGraphException {
    return draft.finish(name, hostname);
  }

  private void readArguments() throws InvalidGraphException {
    for (Path file : arguments.varsFiles()) {
      variables.override(map(file, "a vars file must be a map of names to values"));
    }
    variables.override(arguments.vars());
    Path factsFile = arguments.facts();
    if (factsFile != null) {
      Node.Mapping given = map(factsFile, "a facts file must be a map of names to values");
      if (given.extent().unresolved()) {
        throw new InvalidGraphException(given.place(), "a facts file holds plain values, no tags");
      }
      facts.replace(given);
    }
  }

  private Node.Mapping map(Path file, String rule) throws InvalidGraphException {
    String text = inputs.text(file, Place.NOWHERE);
    return Expect.map(Documents.parse(file.toString(), text, problems), rule);
  }

  private void readHostname(Node.Mapping root) {
    Node given = root.get("hostname");
    try {
      if (given != null) {
        hostname = Optional.of(identity(given, "the hostname"));
        if (!context.isHostnameFixed()) {
          facts.rename(hostname.get());
          variables.forgetValues();
        }
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  private void readName(Node.Mapping root) {
    Node given = root.get("graph");
    if (given == null) {
      problems.add(root.place(), "the graph has no name; add a line such as \"graph: site\"");
      return;
    }
    try {
      name = identity(given, "the graph's name");
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  /** Text without which nothing can start, so that it cannot wait for the World. */
  private String identity(Node given, String what) throws InvalidGraphException {
    try {
      return Expect.text(scope.resolve(given), what);
    } catch (InvalidGraphException invalid) {
      throw Awaited.explains(invalid)
          ? new InvalidGraphException(given.place(), what + " cannot come from the World")
          : invalid;
    }
  }

  private void readShared(List<Node.Mapping> files) {
    try {
      hosts.share(ShareReader.read(files, scope));
      draft.publish(hosts.published());
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      hosts.withhold(invalid);
    }
  }

  private void readOnRemove(Node.Mapping root) {
    Node given = root.get(OnRemove.KEY);
    try {
      draft.byDefault(given == null ? null : OnRemove.read(scope.resolve(given)));
    } catch (InvalidGraphException invalid) {
      problems.add(
          Awaited.explains(invalid)
              ? new InvalidGraphException(root.place(), "on_remove cannot come from the World")
              : invalid);
    }
  }
}
