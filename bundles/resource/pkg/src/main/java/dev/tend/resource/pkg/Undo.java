package dev.tend.resource.pkg;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds what it takes to put one package back. {@link Reversal} does it. */
record Undo(PkgSpec want, Past past, PackageSystem system, Context context) {
  private static final String VERSION = "version";
  private static final String SINCE = "since";
  private static final String STATE = "state";
  private static final String DEPENDENCY = "dependency";

  /** The prior state of a package that Tend has only marked as wanted. */
  static final Value.Mapping PRIOR_OF_MARK = Value.Mapping.of(Map.of(DEPENDENCY, true));

  static Value.Mapping priorOf(Standing found, boolean wasDependency) {
    return Value.Mapping.of(
        Map.of(
            VERSION,
            found.isPresent() ? found.version() : "",
            SINCE,
            System.currentTimeMillis(),
            DEPENDENCY,
            wasDependency));
  }

  static Value.Mapping leftBy(State state) {
    return Value.Mapping.of(Map.of(STATE, state.text()));
  }

  Finding find() throws IOException, InterruptedException {
    Optional<String> former = past.prior().get(VERSION).map(Value::toString);
    Inventory inventory = system.tool().inventory();
    String name = inventory.key(want.packageName());
    Standing found = inventory.of(name);
    if (former.isEmpty()) {
      return findMark(name, found);
    }
    State left = past.left().get(STATE).map(Value::toString).map(State::parse).orElse(want.state());
    State back = former.get().isEmpty() ? State.UNINSTALLED : State.version(former.get());
    if (back.isMetBy(found)) {
      Finding leftovers = findLeftovers(name, back, inventory);
      return leftovers instanceof Change ? leftovers : findMark(name, found);
    } else if (found.held()) {
      return Finding.spared("the package is held");
    } else if (back.isAbsent()) {
      return left.isAbsent()
          ? Finding.spared("someone else has installed it since")
          : findRemoval(name, found);
    } else if (left.goal() == State.Goal.NEWEST ? !found.isPresent() : !left.isMetBy(found)) {
      return Finding.spared("the package is not as Tend left it");
    }
    return findRestoration(name, found, back);
  }

  private boolean wasDependency() {
    return past.prior().get(DEPENDENCY).map(Value::toString).orElse("").equals("true");
  }

  private Finding findMark(String name, Standing found) throws IOException, InterruptedException {
    if (!wasDependency() || !found.isInstalled() || system.tool().automatic().contains(name)) {
      return Finding.inOrder();
    }
    return change(
        Change.Verb.UPDATE, name, State.INSTALLED, List.of(Diff.of("mark", "wanted", DEPENDENCY)));
  }

  private Finding findRemoval(String name, Standing found)
      throws IOException, InterruptedException {
    Set<String> dependants = system.tool().preview(new PackageTool.Remove(Set.of(name))).taken();
    if (dependants.isEmpty()) {
      return change(Change.Verb.REMOVE, name, State.UNINSTALLED, found, "uninstalled");
    }
    String names = String.join(", ", dependants);
    if (dependants.stream().anyMatch(it -> context.declares(Pkg.wanted(it)))
        || dependants.stream().noneMatch(it -> context.declares(Pkg.uid(it)))) {
      return Finding.spared("it is needed by " + names);
    }
    // What needs it is being undone too.
    return change(
        Change.Verb.REMOVE, name, State.UNINSTALLED, found, "uninstalled once nothing needs it");
  }

  private Finding findRestoration(String name, Standing found, State back)
      throws IOException, InterruptedException {
    PackageTool.Offer offer = system.tool().offers(Set.of(name)).get(name);
    if (offer != null && offer.versions().contains(back.text())) {
      Set<String> taken =
          system
              .tool()
              .preview(
                  new PackageTool.Install(
                      Map.of(name, back.text()), Set.of(), request(name, back).options()))
              .taken();
      return taken.isEmpty()
          ? change(Change.Verb.UPDATE, name, back, found, back.text())
          : Finding.spared("version %s would remove %s".formatted(back, String.join(", ", taken)));
    }
    return Finding.spared("no source offers its earlier version, " + back);
  }

  /** As when Tend was stopped between the package and its dependencies. */
  private Finding findLeftovers(String name, State back, Inventory inventory)
      throws IOException, InterruptedException {
    Set<String> leftovers = new TreeSet<>(effects(name).brought());
    leftovers.removeIf(it -> !inventory.of(it).isPresent() || context.declares(Pkg.wanted(it)));
    if (!leftovers.isEmpty()) {
      leftovers.retainAll(system.tool().unneeded());
    }
    return leftovers.isEmpty()
        ? Finding.inOrder()
        : change(Change.Verb.REMOVE, name, back, List.of(dependencies(leftovers)));
  }

  private Change change(Change.Verb verb, String name, State back, Standing found, String shown)
      throws IOException {
    List<Diff> diffs = new ArrayList<>(List.of(Diff.of(STATE, found, shown)));
    PackageTool.Effects effects = effects(name);
    Set<String> brought = new TreeSet<>(effects.brought());
    brought.removeIf(it -> context.declares(Pkg.uid(it)));
    if (!brought.isEmpty()) {
      diffs.add(dependencies(brought));
    }
    if (!effects.taken().isEmpty()) {
      diffs.add(Diff.of("removed with it", String.join(", ", effects.taken()), "installed"));
    }
    return change(verb, name, back, diffs);
  }

  private static Diff dependencies(Set<String> names) {
    return Diff.of("came with it", String.join(", ", names), "uninstalled unless needed");
  }

  private Change change(Change.Verb verb, String name, State back, List<Diff> diffs)
      throws IOException {
    Reversal.Part part =
        new Reversal.Part(request(name, back), effects(name), trails(name), wasDependency());
    Batch<Reversal.Part> batch = parts -> system.act(new Reversal(system.tool(), parts)::run);
    String key = "undo " + system.family() + " " + part.request().options();
    return Finding.change(verb, diffs, Comparison.alone(part, batch)).batched(key, part, batch);
  }

  private PackageTool.Effects effects(String name) throws IOException {
    long since = past.prior().get(SINCE).map(it -> Long.parseLong(it.toString())).orElse(0L);
    PackageTool.Effects all = new PackageTool.Effects(new TreeSet<>(), new TreeSet<>());
    for (Trail trail : trails(name)) {
      PackageTool.Effects some = trail.since(since);
      all.brought().addAll(some.brought());
      all.taken().addAll(some.taken());
    }
    return all;
  }

  private List<Trail> trails(String name) {
    return Trail.allOf(context, name, past.prior());
  }

  private Request request(String name, State back) {
    return new Request(name, back, want, Optional.empty(), context);
  }
}
