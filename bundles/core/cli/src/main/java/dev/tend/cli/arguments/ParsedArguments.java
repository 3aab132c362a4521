package dev.tend.cli.arguments;

import dev.tend.api.Failure;
import dev.tend.cli.command.PlanFile;
import dev.tend.engine.Input;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParseResult;

/** A parsed command line, with the environment that stands in for some of its flags. */
public final class ParsedArguments {
  private static final List<Flag> GRAPH_FLAGS =
      List.of(Flag.YAML, Flag.YAML2, Flag.FILE, Flag.PUPPET);
  private static final List<Flag> GAPI_FLAGS =
      List.of(
          Flag.VARS_FILE,
          Flag.VAR,
          Flag.FACTS,
          Flag.PUPPET_CONF,
          Flag.MODULEPATH,
          Flag.PUPPET_ORDER,
          Flag.PUPPET_POLL);
  private static final List<Flag> ENVIRONMENT_FLAGS =
      List.of(
          Flag.PREFIX,
          Flag.DEPLOY_DIR,
          Flag.CONVERGED_TIMEOUT,
          Flag.MAX_RUNTIME,
          Flag.CCONNS,
          Flag.SSH_PRIV_ID_RSA,
          Flag.SEEDS,
          Flag.CLIENT_URLS,
          Flag.SERVER_URLS,
          Flag.IDEAL_CLUSTER_SIZE,
          Flag.CREDENTIALS);

  private final Command command;
  private final ParseResult parsed;
  private final Map<String, String> environment;

  ParsedArguments(Command command, ParseResult parsed, Map<String, String> environment) {
    this.command = command;
    this.parsed = parsed;
    this.environment = environment;
  }

  public Command command() {
    return command;
  }

  /** Whether the switch is on, or the flag was typed. */
  public boolean has(Flag flag) {
    OptionSpec option = parsed.matchedOption(flag.longName());
    return option != null && !Boolean.FALSE.equals(option.getValue());
  }

  public boolean asksForJson() {
    return has(Flag.JSON) || value(Flag.FORMAT).orElse("").equals("json");
  }

  private List<String> values(Flag flag) {
    OptionSpec option = parsed.matchedOption(flag.longName());
    return option == null ? List.of() : option.originalStringValues();
  }

  /** The last value typed; failing that, for some flags, {@code TEND_NAME} or {@code MGMT_NAME}. */
  public Optional<String> value(Flag flag) {
    if (has(flag)) {
      return Optional.of(values(flag).getLast());
    }
    String variable = variableFor(flag);
    return variable.isEmpty() ? Optional.empty() : variable(variable);
  }

  /** Every value typed; failing that, the variable's. */
  public List<String> allValues(Flag flag) {
    return has(flag) ? values(flag) : value(flag).stream().toList();
  }

  /** The flag or the variable that a value came from, for messages. */
  public String source(Flag flag) {
    return has(flag) ? flag.longName() : variableFor(flag);
  }

  private String variableFor(Flag flag) {
    if (ENVIRONMENT_FLAGS.contains(flag)) {
      for (String name : List.of("TEND_" + flag.name(), "MGMT_" + flag.name())) {
        if (variable(name).isPresent()) {
          return name;
        }
      }
    }
    return "";
  }

  /** An empty variable counts as unset. */
  public Optional<String> variable(String name) {
    String value = environment.get(name);
    return value == null || value.isEmpty() ? Optional.empty() : Optional.of(value);
  }

  public int number(Flag flag, int unset, int least) throws Failure {
    String text = value(flag).orElse(null);
    if (text == null) {
      return unset;
    }
    try {
      int number = Integer.parseInt(text);
      if (number >= least) {
        return number;
      }
    } catch (NumberFormatException _) {
      // Reported below, like a number that is too small.
    }
    throw new Failure(
        source(flag) + " must be a whole number from " + least + ", not \"" + text + "\"");
  }

  public Optional<Path> path(Flag flag) throws Failure {
    Optional<String> text = value(flag);
    return text.isEmpty() ? Optional.empty() : Optional.of(path(flag, text.get()));
  }

  public List<Path> paths(Flag flag) throws Failure {
    List<Path> paths = new ArrayList<>();
    for (String text : allValues(flag)) {
      paths.add(path(flag, text));
    }
    return paths;
  }

  private static Path path(Flag flag, String text) throws Failure {
    if (text.isEmpty()) {
      throw new Failure(flag.longName() + " is empty; give a path, or leave the flag out");
    }
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      throw new Failure(flag.longName() + " is not a path: " + e.getReason());
    }
  }

  /** One of the choices; the first if the flag was not given. */
  public String choice(Flag flag, List<String> choices) throws Failure {
    String text = value(flag).orElse(choices.getFirst());
    if (!choices.contains(text)) {
      throw new Failure(
          flag.longName()
              + " must be one of "
              + String.join(", ", choices)
              + ", not \""
              + text
              + "\"");
    }
    return text;
  }

  /** The choice of {@code --format}, for which {@code --json} may stand. */
  public String format(List<String> choices) throws Failure {
    String format = choice(Flag.FORMAT, choices);
    if (!format.equals("json")) {
      refuseTogether(Flag.FORMAT, Flag.JSON);
    }
    return has(Flag.JSON) ? "json" : format;
  }

  public void refuseTogether(Flag one, Flag other) throws Failure {
    if (has(one) && has(other)) {
      throw new Failure(
          one.longName() + " and " + other.longName() + " exclude each other; drop one");
    }
  }

  public Optional<String> positional() {
    return Optional.ofNullable(parsed.matchedPositionalValue(0, (String) null));
  }

  public List<String> positionals() {
    return parsed.matchedPositionalValue(0, List.of());
  }

  /** The saved plan that stands in place of a graph. With {@code --gapi}, no ending counts. */
  public Optional<Path> savedPlan() {
    return positional().filter(name -> PlanFile.isNamed(name) && !has(Flag.GAPI)).map(Path::of);
  }

  public boolean namesGraph() {
    return positional().isPresent() || has(Flag.GAPI) || GRAPH_FLAGS.stream().anyMatch(this::has);
  }

  /**
   * The graph that the command line names, in whichever way. Only {@code run} and an initiator may
   * name none.
   */
  public Input input() throws Failure {
    if (has(Flag.CODE)) {
      throw new Failure("--code is reserved and has no meaning; give a graph file");
    }
    if (savedPlan().isPresent()) {
      throw new Failure(savedPlan().get() + " is a saved plan, which only tend apply takes");
    }
    List<String> graphs = new ArrayList<>();
    List<String> spellings = new ArrayList<>();
    Optional<String> gapi = value(Flag.GAPI);
    if (positional().isPresent()) {
      graphs.add(positional().get());
      spellings.add(positional().get());
    }
    for (Flag flag : GRAPH_FLAGS) {
      refuseTogether(flag, Flag.GAPI);
      for (String graph : values(flag)) {
        graphs.add(graph);
        spellings.add(flag.longName() + " " + graph);
        gapi = Optional.of(flag == Flag.PUPPET ? "puppet" : "yaml");
      }
    }
    if (graphs.size() > 1) {
      throw new Failure("give one graph, not both " + String.join(" and ", spellings));
    }
    if (has(Flag.HERE) && !namesGraph()) {
      throw new Failure("--here needs a graph for this machine, as in: site.yaml --here");
    }
    if (!namesGraph()
        && (has(Flag.REMOTE)
            || (command == Command.RUN && GAPI_FLAGS.stream().noneMatch(this::has)))) {
      return new Input(gapi, graphs, hostname());
    }
    if (graphs.isEmpty() ? gapi.isEmpty() : graphs.getFirst().isEmpty()) {
      throw new Failure("name a graph, as in: tend " + command.word() + " site.yaml");
    }
    for (Flag flag : GAPI_FLAGS) {
      for (String value : values(flag)) {
        graphs.addAll(List.of(flag.longName(), value));
      }
    }
    if (has(Flag.HERE)) {
      graphs.add(Flag.HERE.longName());
    }
    return new Input(gapi, graphs, hostname());
  }

  private Optional<String> hostname() throws Failure {
    Optional<String> hostname = value(Flag.HOSTNAME);
    if (hostname.isPresent() && hostname.get().isBlank()) {
      throw new Failure("--hostname is empty; give a name, or leave the flag out");
    }
    return hostname;
  }
}
