package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.DocumentParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.FactsVariable;
import dev.tend.gapi.yaml.value.HostsVariable;
import dev.tend.gapi.yaml.value.TagEvaluator;
import dev.tend.gapi.yaml.value.ValueConverter;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.gapi.yaml.value.VariableTable;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads a graph and its inputs once. It carries on after a problem where it can, so that all are
 * reported together.
 */
final class YamlGraphReader {
  private static final List<String> KEYS =
      List.of(
          "graph",
          "comment",
          "hostname",
          RemoteHostList.KEY,
          "include",
          "vars",
          "resources",
          "edges",
          "collect",
          "share",
          OnRemoveSetting.KEY);

  private final YamlArguments arguments;
  private final GapiContext context;
  private final InputFiles inputs;
  private final ProblemCollector problems = new ProblemCollector();
  private final GraphBuilder builder = new GraphBuilder(problems);
  private final VariableTable variables = new VariableTable(problems);
  private final FactsVariable facts;
  private final HostsVariable hosts;
  private final VariableScope scope;
  private String name = "";
  private Optional<String> hostname = Optional.empty();

  YamlGraphReader(YamlArguments arguments, GapiContext context, InputFiles inputs) {
    this.arguments = arguments;
    this.context = context;
    this.inputs = inputs;
    facts = new FactsVariable(context.hostname(), context.isHostnameFixed());
    Place graph = Place.of(arguments.graph().toString());
    hosts = new HostsVariable(inputs.world(), facts, context.world().isShared(), graph);
    scope =
        new VariableScope(
            new TagEvaluator(inputs, context, arguments.graph()), variables, facts, hosts, null);
  }

  /** Given another host's facts, it reads the graph as that host would. */
  YamlGraphReader read(YamlNode.@Nullable Mapping otherHost) {
    try {
      YamlNode.Mapping root = readMap(arguments.graph(), DocumentParser.GRAPH_RULE);
      if (otherHost != null) {
        facts.replace(otherHost);
      } else if (!context.isOnlyExamined() && !arguments.here()) {
        RemoteHostList.requireNone(root);
      }
      readArguments();
      variables.enterFile(root.get("vars"));
      readHostname(root);
      var files = new IncludeReader(inputs, scope, builder).readAll(arguments.graph(), root);
      readName(root);
      readShared(files);
      readOnRemove(root);
      ResourceExpander.limitCount(files, scope);
      EdgeReader edges = new EdgeReader(scope, builder, problems);
      ResourceReader resources = new ResourceReader(scope, builder, edges, new ValueConverter());
      for (YamlNode.Mapping file : files) {
        problems.addUnknownKeys(file, "a graph", KEYS, ResourceReader.SPELLINGS);
        resources.read(file);
        edges.read(file);
        if (file.get("collect") != null) {
          new CollectReader(scope, builder, edges).read(file);
        }
      }
    } catch (InvalidGraphException fatal) {
      builder.reportUnread(fatal);
    }
    return this;
  }

  Graph graph() throws InvalidGraphException {
    return builder.build(name, hostname);
  }

  private void readArguments() throws InvalidGraphException {
    for (Path file : arguments.varsFiles()) {
      variables.override(readMap(file, "a vars file must be a map of names to values"));
    }
    variables.override(arguments.vars());
    Path factsFile = arguments.facts();
    if (factsFile != null) {
      YamlNode.Mapping given = readMap(factsFile, "a facts file must be a map of names to values");
      if (given.expandedSize().needsEvaluation()) {
        throw new InvalidGraphException(given.place(), "a facts file holds plain values, no tags");
      }
      facts.replace(given);
    }
  }

  private YamlNode.Mapping readMap(Path file, String rule) throws InvalidGraphException {
    String text = inputs.readText(file, Place.NOWHERE);
    return DocumentParser.parseMap(file.toString(), text, rule, problems);
  }

  private void readHostname(YamlNode.Mapping root) {
    YamlNode given = root.get("hostname");
    try {
      if (given != null) {
        hostname = Optional.of(textWithoutWorld(given, "the hostname"));
        if (!context.isHostnameFixed()) {
          facts.setHostname(hostname.get());
          variables.clearCache();
        }
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  private void readName(YamlNode.Mapping root) {
    YamlNode given = root.get("graph");
    if (given == null) {
      problems.add(root.place(), "the graph has no name; add a line such as \"graph: site\"");
      return;
    }
    try {
      name = textWithoutWorld(given, "the graph's name");
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  /** Evaluates text that is needed before a run can start, and so cannot wait for the World. */
  private String textWithoutWorld(YamlNode given, String what) throws InvalidGraphException {
    try {
      return ExpectNode.text(scope.resolve(given), what);
    } catch (InvalidGraphException invalid) {
      throw WorldProblems.accountFor(invalid)
          ? new InvalidGraphException(given.place(), what + " cannot come from the World")
          : invalid;
    }
  }

  private void readShared(List<YamlNode.Mapping> files) {
    try {
      hosts.setSharedVariables(ShareReader.read(files, scope));
      builder.setPublishedFacts(hosts.published());
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      hosts.failWith(invalid);
    }
  }

  private void readOnRemove(YamlNode.Mapping root) {
    YamlNode given = root.get(OnRemoveSetting.KEY);
    try {
      builder.setDefaultOnRemove(given == null ? null : OnRemoveSetting.read(scope.resolve(given)));
    } catch (InvalidGraphException invalid) {
      problems.add(
          WorldProblems.accountFor(invalid)
              ? new InvalidGraphException(root.place(), "on_remove cannot come from the World")
              : invalid);
    }
  }
}
