package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Input;
import dev.tend.engine.Removals;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.bind.Values;
import dev.tend.engine.compile.Places;
import dev.tend.engine.spi.Scope;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A plan as it is stored. Its graph lacks the secrets, which are read from their source again.
 *
 * @param check a digest that tells whether those are the same as before
 */
public record SavedPlan(
    Premises premises, Graph graph, String salt, String check, List<Expectation> expectations) {
  private static final int FORMAT = 1;

  static SavedPlan of(Proposal proposal, Graph graph) {
    String salt = UUID.randomUUID().toString();
    Seal seal = new Seal(salt, secretsOf(graph));
    return new SavedPlan(
        proposal.premises(),
        graph,
        salt,
        seal.of(salt),
        Expectation.of(proposal.sightings(), seal));
  }

  private static List<String> secretsOf(Graph graph) {
    return graph.resources().stream()
        .flatMap(declared -> Values.secrets(declared.fields()).stream())
        .toList();
  }

  /** The arguments are saved, to find the secrets again. */
  void requireNoSecretArgument() throws Failure {
    List<String> secrets = secretsOf(graph);
    for (String argument : premises.input().arguments()) {
      String[] pair = argument.split("=", 2);
      if (pair.length == 2 && secrets.stream().anyMatch(it -> givesAway(pair[1], it))) {
        throw new Failure(
            "the plan is not saved, because it would hold the secret in \"%s\"; give that in a --vars-file"
                .formatted(pair[0]));
      }
    }
  }

  /** A short value, such as a port, is part of a secret by chance. */
  private static boolean givesAway(String value, String secret) {
    return value.length() >= 6 ? secret.contains(value) : !value.isEmpty() && secret.equals(value);
  }

  Value.Mapping write() {
    Input input = premises.input();
    WorldChoice world = premises.world();
    return Sheet.of(
        "tend_plan", FORMAT,
        "changes",
            expectations.stream()
                .map(one ->
                    Sheet.of(
                        "resource",
                        Sheet.of(one.id()),
                        "record",
                        one.removal(),
                        "action",
                        one.action(),
                        "fingerprint",
                        one.fingerprint()))
                .toList(),
        "premises", new TreeMap<>(premises.facts()),
        "scope", Sheet.of("graph", premises.scope().graph(), "source", premises.scope().source()),
        "adopt", premises.removals().adopt(),
        "files", premises.graphFiles().stream().map(Path::toString).sorted().toList(),
        "input",
            Sheet.of(
                "gapi", input.gapi().orElse(""),
                // They serve only to find the secrets again, and --var may hold one.
                "arguments",
                    needsSource()
                        ? input.arguments().stream().map(Places::absoluteIfFile).toList()
                        : List.of(),
                "hostname", input.hostname().orElse("")),
        "world",
            Sheet.of(
                "name",
                world.name(),
                "options",
                new TreeMap<>(world.options()),
                "host_ttl",
                world.hostTtl().toSeconds()),
        "salt", salt,
        "check", check,
        "graph", SavedGraph.write(graph));
  }

  public static SavedPlan read(Value.Mapping stored) throws Failure {
    Sheet plan = new Sheet(stored);
    if (!plan.has("tend_plan")) {
      throw new Failure("this is not a plan; make one with tend plan --out");
    }
    if (plan.number("tend_plan") == 0) {
      throw Sheet.damaged("there is no format 0");
    }
    if (plan.number("tend_plan") > FORMAT) {
      throw new Failure(
          "the plan has format %s, and this Tend reads up to format %d; upgrade Tend"
              .formatted(plan.text("tend_plan"), FORMAT));
    }
    Sheet world = plan.sheet("world");
    Premises premises =
        new Premises(
            inputOf(plan.sheet("input")),
            new Scope(plan.sheet("scope").text("graph"), plan.sheet("scope").text("source")),
            new WorldChoice(
                world.text("name"),
                world.texts("options"),
                Duration.ofSeconds(world.number("host_ttl"))),
            new Removals(0, true, plan.flag("adopt"), false),
            filesOf(plan),
            plan.texts("premises"));
    return new SavedPlan(
        premises,
        SavedGraph.read(plan.sheet("graph")),
        plan.optional("salt").orElseThrow(() -> Sheet.damaged("\"salt\" is empty")),
        plan.text("check"),
        plan.list(
            "changes",
            one ->
                new Expectation(
                    one.id("resource"),
                    one.text("record"),
                    one.text("action"),
                    one.text("fingerprint"))));
  }

  /** The key is optional. */
  private static Set<Path> filesOf(Sheet plan) throws Failure {
    Set<Path> files = new HashSet<>();
    for (Value file : plan.has("files") ? plan.items("files") : List.<Value>of()) {
      try {
        files.add(Path.of(Sheet.as(Value.Text.class, file, "files").text()));
      } catch (InvalidPathException e) {
        throw Sheet.damaged("one of its \"files\" is not a path");
      }
    }
    return files;
  }

  private static Input inputOf(Sheet input) throws Failure {
    List<String> arguments = new ArrayList<>();
    for (Value argument : input.items("arguments")) {
      arguments.add(Sheet.as(Value.Text.class, argument, "arguments").text());
    }
    return new Input(input.optional("gapi"), arguments, input.optional("hostname"));
  }

  public boolean needsSource() {
    return !secretsOf(graph).isEmpty();
  }

  /** Takes each resource that holds a secret from the graph as its source has it now. */
  public SavedPlan withSecretsOf(Graph source) throws Failure {
    Map<ResourceId, Declaration> now = new HashMap<>();
    source.resources().forEach(declared -> now.put(declared.id(), declared));
    List<Declaration> resources = new ArrayList<>();
    for (Declaration saved : graph.resources()) {
      Declaration fresh = Values.secrets(saved.fields()).isEmpty() ? saved : now.get(saved.id());
      if (fresh == null || !SavedGraph.write(fresh).equals(SavedGraph.write(saved))) {
        throw new Failure(
            saved.id()
                + " holds a secret, and has been edited since the plan was made; plan again");
      }
      resources.add(fresh);
    }
    Graph whole =
        new Graph(graph.name(), graph.hostname(), resources, graph.edges(), graph.sharing());
    return new SavedPlan(premises, whole, salt, check, expectations);
  }

  /** Says what has moved since the plan was made, given a new one of the same graph. */
  public List<String> differences(Proposal now) {
    Seal seal = new Seal(salt, secretsOf(graph));
    if (!seal.of(salt).equals(check)) {
      return List.of("a secret has changed");
    }
    List<String> differences =
        Expectation.differences(expectations, Expectation.of(now.sightings(), seal));
    now.premises()
        .facts()
        .forEach((what, value) -> {
          if (!value.equals(premises.facts().get(what))) {
            differences.add(what + " is not the same as when the plan was made");
          }
        });
    return differences;
  }
}
