package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Input;
import dev.tend.engine.Removals;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.bind.ValueTrees;
import dev.tend.engine.compile.AbsolutePaths;
import dev.tend.engine.spi.GraphScope;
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
    PlanPreconditions preconditions,
    Graph graph,
    String salt,
    String check,
    List<ExpectedChange> changes) {
  private static final int FORMAT = 1;

  static SavedPlan of(ComputedPlan proposal, Graph graph) {
    String salt = UUID.randomUUID().toString();
    PlanDigest digest = new PlanDigest(salt, secretsOf(graph));
    return new SavedPlan(
        proposal.preconditions(),
        graph,
        salt,
        digest.of(salt),
        ExpectedChange.of(proposal.sightings(), digest));
  }

  private static List<String> secretsOf(Graph graph) {
    return graph.resources().stream()
        .flatMap(declared -> ValueTrees.secrets(declared.fields()).stream())
        .toList();
  }

  /** The arguments are saved, to find the secrets again. */
  void requireNoSecretArgument() throws Failure {
    List<String> secrets = secretsOf(graph);
    for (String argument : preconditions.input().arguments()) {
      String[] pair = argument.split("=", 2);
      if (pair.length == 2 && secrets.stream().anyMatch(it -> reveals(pair[1], it))) {
        throw new Failure(
            "the plan is not saved, because it would hold the secret in \"%s\"; give that in a --vars-file"
                .formatted(pair[0]));
      }
    }
  }

  /** A short value, such as a port, is part of a secret by chance. */
  private static boolean reveals(String value, String secret) {
    return value.length() >= 6 ? secret.contains(value) : !value.isEmpty() && secret.equals(value);
  }

  Value.Mapping write() {
    Input input = preconditions.input();
    WorldChoice world = preconditions.world();
    return PlanObject.of(
        "tend_plan", FORMAT,
        "changes",
            changes.stream()
                .map(one ->
                    PlanObject.of(
                        "resource",
                        PlanObject.of(one.id()),
                        "record",
                        one.removal(),
                        "action",
                        one.action(),
                        "fingerprint",
                        one.fingerprint()))
                .toList(),
        "premises", new TreeMap<>(preconditions.facts()),
        "scope",
            PlanObject.of(
                "graph", preconditions.scope().graph(), "source", preconditions.scope().source()),
        "adopt", preconditions.removals().adopt(),
        "files", preconditions.graphFiles().stream().map(Path::toString).sorted().toList(),
        "input",
            PlanObject.of(
                "gapi", input.gapi().orElse(""),
                // They serve only to find the secrets again, and --var may hold one.
                "arguments",
                    needsSource()
                        ? input.arguments().stream().map(AbsolutePaths::absoluteIfFile).toList()
                        : List.of(),
                "hostname", input.hostname().orElse("")),
        "world",
            PlanObject.of(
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
    PlanObject plan = new PlanObject(stored);
    if (!plan.has("tend_plan")) {
      throw new Failure("this is not a plan; make one with tend plan --out");
    }
    if (plan.number("tend_plan") == 0) {
      throw PlanObject.damaged("there is no format 0");
    }
    if (plan.number("tend_plan") > FORMAT) {
      throw new Failure(
          "the plan has format %s, and this Tend reads up to format %d; upgrade Tend"
              .formatted(plan.text("tend_plan"), FORMAT));
    }
    PlanObject world = plan.object("world");
    PlanPreconditions premises =
        new PlanPreconditions(
            inputOf(plan.object("input")),
            new GraphScope(plan.object("scope").text("graph"), plan.object("scope").text("source")),
            new WorldChoice(
                world.text("name"),
                world.texts("options"),
                Duration.ofSeconds(world.number("host_ttl"))),
            new Removals(0, true, plan.flag("adopt"), false),
            filesOf(plan),
            plan.texts("premises"));
    return new SavedPlan(
        premises,
        SavedGraph.read(plan.object("graph")),
        plan.optional("salt").orElseThrow(() -> PlanObject.damaged("\"salt\" is empty")),
        plan.text("check"),
        plan.list(
            "changes",
            one ->
                new ExpectedChange(
                    one.id("resource"),
                    one.text("record"),
                    one.text("action"),
                    one.text("fingerprint"))));
  }

  /** The key is optional. */
  private static Set<Path> filesOf(PlanObject plan) throws Failure {
    Set<Path> files = new HashSet<>();
    for (Value file : plan.has("files") ? plan.items("files") : List.<Value>of()) {
      try {
        files.add(Path.of(PlanObject.as(Value.Text.class, file, "files").text()));
      } catch (InvalidPathException e) {
        throw PlanObject.damaged("one of its \"files\" is not a path");
      }
    }
    return files;
  }

  private static Input inputOf(PlanObject input) throws Failure {
    List<String> arguments = new ArrayList<>();
    for (Value argument : input.items("arguments")) {
      arguments.add(PlanObject.as(Value.Text.class, argument, "arguments").text());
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
      Declaration fresh =
          ValueTrees.secrets(saved.fields()).isEmpty() ? saved : now.get(saved.id());
      if (fresh == null || !SavedGraph.write(fresh).equals(SavedGraph.write(saved))) {
        throw new Failure(
            saved.id()
                + " holds a secret, and has been edited since the plan was made; plan again");
      }
      resources.add(fresh);
    }
    Graph whole =
        new Graph(graph.name(), graph.hostname(), resources, graph.edges(), graph.sharing());
    return new SavedPlan(preconditions, whole, salt, check, changes);
  }

  /** Says what has moved since the plan was made, given a new one of the same graph. */
  public List<String> differences(ComputedPlan now) {
    PlanDigest digest = new PlanDigest(salt, secretsOf(graph));
    if (!digest.of(salt).equals(check)) {
      return List.of("a secret has changed");
    }
    List<String> differences =
        ExpectedChange.differences(changes, ExpectedChange.of(now.sightings(), digest));
    now.preconditions()
        .facts()
        .forEach((what, value) -> {
          if (!value.equals(preconditions.facts().get(what))) {
            differences.add(what + " is not the same as when the plan was made");
          }
        });
    return differences;
  }
}
