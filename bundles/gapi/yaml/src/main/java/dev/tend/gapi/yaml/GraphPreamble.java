package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GapiContext;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.inventory.HostMatcher;
import dev.tend.gapi.yaml.inventory.Inventory;
import dev.tend.gapi.yaml.inventory.InventoryVariables;
import dev.tend.gapi.yaml.inventory.InventoryWarnings;
import dev.tend.gapi.yaml.syntax.DocumentParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.FactsVariable;
import dev.tend.gapi.yaml.value.HostsVariable;
import dev.tend.gapi.yaml.value.TagEvaluator;
import dev.tend.gapi.yaml.value.VariableScope;
import dev.tend.gapi.yaml.value.VariableTable;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads what decides a graph's variables, before its includes and resources are read: the command
 * line, {@code vars}, {@code hostname} and the inventory.
 */
final class GraphPreamble {
  static final String INVENTORY = "inventory";

  private final YamlArguments arguments;
  private final GapiContext context;
  private final InputFiles inputs;
  private final boolean hostnameIsFixed;
  private final ProblemCollector problems = new ProblemCollector();
  private final VariableTable variables = new VariableTable(problems);
  private final VariableScope scope;
  private Optional<String> hostname = Optional.empty();
  private @Nullable Inventory inventory;
  private @Nullable InventoryWarnings warnings;
  private @Nullable InventoryVariables inventoryVariables;
  private @Nullable InvalidGraphException inventoryFailure;

  /** For the host that the context names. */
  GraphPreamble(YamlArguments arguments, GapiContext context, InputFiles inputs) {
    this(
        arguments,
        context,
        inputs,
        new TagEvaluator(inputs, context, arguments.graph()),
        context.hostname(),
        context.isHostnameFixed());
  }

  private GraphPreamble(
      YamlArguments arguments,
      GapiContext context,
      InputFiles inputs,
      TagEvaluator evaluator,
      String host,
      boolean hostnameIsFixed) {
    this.arguments = arguments;
    this.context = context;
    this.inputs = inputs;
    this.hostnameIsFixed = hostnameIsFixed;
    FactsVariable facts = new FactsVariable(host, hostnameIsFixed);
    Place graph = Place.of(arguments.graph().toString());
    HostsVariable hosts =
        new HostsVariable(inputs.world(), facts, context.world().isShared(), graph);
    scope = new VariableScope(evaluator, variables, facts, hosts, null);
    variables.allowAnsibleFacts(scope);
  }

  /** A fresh one for a host of the inventory. The two share all that has been parsed. */
  GraphPreamble forHost(String host) {
    scope.evaluator().beginHost();
    var next = new GraphPreamble(arguments, context, inputs, scope.evaluator(), host, true);
    next.inventory = inventory;
    next.warnings = warnings;
    return next;
  }

  ProblemCollector problems() {
    return problems;
  }

  VariableScope scope() {
    return scope;
  }

  /** The name that the graph gives this host. */
  Optional<String> hostname() {
    return hostname;
  }

  YamlNode.Mapping readRoot() throws InvalidGraphException {
    return inputs.readMap(arguments.graph(), Place.NOWHERE, DocumentParser.GRAPH_RULE, problems);
  }

  boolean namesInventory(YamlNode.Mapping root) {
    return arguments.inventory() != null || root.entries().containsKey(INVENTORY);
  }

  /** Declares all variables but those of included files. */
  void declareVariables(YamlNode.Mapping root) throws InvalidGraphException {
    readSettings(root);
    if (namesInventory(root)) {
      try {
        Inventory hosts = inventoryOf(root);
        String self = HostMatcher.require(hosts, scope.facts(), isSystemsName());
        InventoryVariables declared = new InventoryVariables(hosts, scope, self);
        declared.declare();
        warnOfUnreadFiles();
        inventoryVariables = declared;
      } catch (InvalidGraphException invalid) {
        inventoryFailure = invalid;
        throw invalid;
      }
    }
    variables.declareInCurrentFile(root.get("vars"), scope);
  }

  /** Reads the inventory without asking whether this machine is in it. */
  Inventory readInventory(YamlNode.Mapping root) throws InvalidGraphException {
    readSettings(root);
    return inventoryOf(root);
  }

  void warnOfUnreadFiles() {
    if (warnings != null) {
      warnings.checkFiles();
    }
  }

  /** Whether neither a flag nor the graph names this host. */
  boolean isSystemsName() {
    return !hostnameIsFixed && hostname.isEmpty() && !scope.facts().isHostnameGiven();
  }

  /**
   * What the inventory has given to this load, or null if there is none.
   *
   * @throws InvalidGraphException if there is one, which could not be used
   */
  @Nullable InventoryVariables inventoryVariables() throws InvalidGraphException {
    if (inventoryFailure != null) {
      throw inventoryFailure;
    }
    return inventoryVariables;
  }

  private void readSettings(YamlNode.Mapping root) throws InvalidGraphException {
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
      scope.facts().replace(given);
    }
    variables.enterGraph(root.get("vars"), scope);
    readHostname(root);
  }

  private YamlNode.Mapping readMap(Path file, String rule) throws InvalidGraphException {
    return inputs.readMap(file, Place.NOWHERE, rule, problems);
  }

  private void readHostname(YamlNode.Mapping root) {
    YamlNode given = root.get("hostname");
    try {
      if (given != null) {
        hostname = Optional.of(textWithoutWorld(given, "the hostname"));
        if (!hostnameIsFixed) {
          scope.facts().setHostname(hostname.get());
          variables.clearCache();
        }
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  private Inventory inventoryOf(YamlNode.Mapping root) throws InvalidGraphException {
    if (inventory == null) {
      Path file = arguments.inventory();
      Place place = Place.NOWHERE;
      if (file == null) {
        YamlNode given = Objects.requireNonNull(root.entries().get(INVENTORY)).value();
        place = given.place();
        file = InputFiles.resolveSibling(place, textWithoutWorld(given, "the inventory's path"));
        if (file.isAbsolute() && inputs.areForAnotherHost()) {
          throw new InvalidGraphException(
              place,
              "under --remote an absolute path is the host's own; name the inventory by a relative"
                  + " path, or with --inventory");
        }
      }
      inventory = Inventory.read(file, place, arguments.graph(), inputs);
      if (context.isOnlyExamined()) {
        warnings = new InventoryWarnings(inventory, context.log());
        scope.evaluator().checkConditionsWith(warnings::checkCondition);
      }
    }
    return inventory;
  }

  /** Evaluates text that is needed before a run can start, and so cannot wait for the World. */
  String textWithoutWorld(YamlNode given, String what) throws InvalidGraphException {
    try {
      return ExpectNode.text(scope.resolve(given), what);
    } catch (InvalidGraphException invalid) {
      throw WorldProblems.accountFor(invalid)
          ? new InvalidGraphException(given.place(), what + " cannot come from the World")
          : invalid;
    }
  }
}
