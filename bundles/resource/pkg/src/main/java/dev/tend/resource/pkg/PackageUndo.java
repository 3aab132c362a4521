package dev.tend.resource.pkg;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.resource.pkg.tool.PackageInventory;
import dev.tend.resource.pkg.tool.PackageStatus;
import dev.tend.resource.pkg.tool.PackageTool;
import dev.tend.resource.pkg.tool.WantedState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Finds the change that undoes one package. {@link UndoTransaction} makes it. */
record PackageUndo(PkgSpec want, Past past, ToolCoordinator system, Context context) {
  private static final String VERSION = "version";
  private static final String SINCE = "since";
  private static final String STATE = "state";
  private static final String DEPENDENCY = "dependency";

  /** The prior state of a package that Tend has only marked as wanted. */
  static final Value.Mapping PRIOR_OF_MARK = Value.Mapping.of(Map.of(DEPENDENCY, true));

  static Value.Mapping priorOf(PackageStatus found, boolean wasDependency) {
    return Value.Mapping.of(
        Map.of(
            VERSION,
            found.isPresent() ? found.version() : "",
            SINCE,
            System.currentTimeMillis(),
            DEPENDENCY,
            wasDependency));
  }

  static Value.Mapping leftBy(WantedState state) {
    return Value.Mapping.of(Map.of(STATE, state.text()));
  }

  Finding find() throws IOException, InterruptedException {
    Optional<String> former = past.prior().get(VERSION).map(Value::toString);
    PackageInventory inventory = system.tool().inventory();
    String name = inventory.key(want.packageName());
    PackageStatus found = inventory.of(name);
    if (former.isEmpty()) {
      return findMark(name, found);
    }
    WantedState left =
        past.left().get(STATE).map(Value::toString).map(WantedState::parse).orElse(want.state());
    WantedState earlier =
        former.get().isEmpty() ? WantedState.UNINSTALLED : WantedState.version(former.get());
    if (earlier.isMetBy(found)) {
      Finding leftovers = findLeftovers(name, earlier, inventory);
      return leftovers instanceof Change ? leftovers : findMark(name, found);
    } else if (found.held()) {
      return Finding.spared("the package is held");
    } else if (earlier.isAbsent()) {
      return left.isAbsent()
          ? Finding.spared("someone else has installed it since")
          : findRemoval(name, found);
    } else if (left.goal() == WantedState.Goal.NEWEST ? !found.isPresent() : !left.isMetBy(found)) {
      return Finding.spared("the package is not as Tend left it");
    }
    return findRestoration(name, found, earlier);
  }

  private boolean wasDependency() {
    return past.prior().get(DEPENDENCY).map(Value::toString).orElse("").equals("true");
  }

  private Finding findMark(String name, PackageStatus found)
      throws IOException, InterruptedException {
    if (!wasDependency() || !found.isInstalled() || system.tool().automatic().contains(name)) {
      return Finding.inOrder();
    }
    return change(
        Change.Verb.UPDATE,
        name,
        WantedState.INSTALLED,
        List.of(Diff.of("mark", "wanted", DEPENDENCY)));
  }

  private Finding findRemoval(String name, PackageStatus found)
      throws IOException, InterruptedException {
    Set<String> dependants = system.tool().simulate(new PackageTool.Remove(Set.of(name))).removed();
    if (dependants.isEmpty()) {
      return change(Change.Verb.REMOVE, name, WantedState.UNINSTALLED, found, "uninstalled");
    }
    String names = String.join(", ", dependants);
    if (dependants.stream().anyMatch(it -> context.declares(PkgKind.wantedUid(it)))
        || dependants.stream().noneMatch(it -> context.declares(PkgKind.uid(it)))) {
      return Finding.spared("it is needed by " + names);
    }
    // The packages that need it are being undone too.
    return change(
        Change.Verb.REMOVE,
        name,
        WantedState.UNINSTALLED,
        found,
        "uninstalled once nothing needs it");
  }

  private Finding findRestoration(String name, PackageStatus found, WantedState earlier)
      throws IOException, InterruptedException {
    PackageTool.Offer offer = system.tool().offers(Set.of(name)).get(name);
    if (offer != null && offer.versions().contains(earlier.text())) {
      Set<String> removed =
          system
              .tool()
              .simulate(
                  new PackageTool.Install(
                      Map.of(name, earlier.text()), Set.of(), request(name, earlier).options()))
              .removed();
      return removed.isEmpty()
          ? change(Change.Verb.UPDATE, name, earlier, found, earlier.text())
          : Finding.spared(
              "version %s would remove %s".formatted(earlier, String.join(", ", removed)));
    }
    return Finding.spared("no source offers its earlier version, " + earlier);
  }

  /** Dependencies are left over if Tend was stopped right after it removed the package itself. */
  private Finding findLeftovers(String name, WantedState earlier, PackageInventory inventory)
      throws IOException, InterruptedException {
    Set<String> leftovers = new TreeSet<>(effects(name).installed());
    leftovers.removeIf(
        it -> !inventory.of(it).isPresent() || context.declares(PkgKind.wantedUid(it)));
    if (!leftovers.isEmpty()) {
      leftovers.retainAll(system.tool().unneeded());
    }
    return leftovers.isEmpty()
        ? Finding.inOrder()
        : change(Change.Verb.REMOVE, name, earlier, List.of(dependencies(leftovers)));
  }

  private Change change(
      Change.Verb verb, String name, WantedState earlier, PackageStatus found, String shown)
      throws IOException {
    List<Diff> diffs = new ArrayList<>(List.of(Diff.of(STATE, found, shown)));
    PackageTool.SideEffects effects = effects(name);
    Set<String> installed = new TreeSet<>(effects.installed());
    installed.removeIf(it -> context.declares(PkgKind.uid(it)));
    if (!installed.isEmpty()) {
      diffs.add(dependencies(installed));
    }
    if (!effects.removed().isEmpty()) {
      diffs.add(Diff.of("removed with it", String.join(", ", effects.removed()), "installed"));
    }
    return change(verb, name, earlier, diffs);
  }

  private static Diff dependencies(Set<String> names) {
    return Diff.of("came with it", String.join(", ", names), "uninstalled unless needed");
  }

  private Change change(Change.Verb verb, String name, WantedState earlier, List<Diff> diffs)
      throws IOException {
    UndoTransaction.Member member =
        new UndoTransaction.Member(
            request(name, earlier), effects(name), logs(name), wasDependency());
    Batch<UndoTransaction.Member> batch =
        parts -> system.actUnlessBusy(new UndoTransaction(system.tool(), parts)::run);
    String key = "undo " + system.toolName() + " " + member.request().options();
    return Finding.change(verb, diffs, PackageCheck.alone(member, batch))
        .batched(key, member, batch);
  }

  private PackageTool.SideEffects effects(String name) throws IOException {
    long since = past.prior().get(SINCE).map(it -> Long.parseLong(it.toString())).orElse(0L);
    PackageTool.SideEffects all = new PackageTool.SideEffects(new TreeSet<>(), new TreeSet<>());
    for (SideEffectLog log : logs(name)) {
      PackageTool.SideEffects some = log.since(since);
      all.installed().addAll(some.installed());
      all.removed().addAll(some.removed());
    }
    return all;
  }

  private List<SideEffectLog> logs(String name) {
    return SideEffectLog.allOf(context, name, past.prior());
  }

  private PackageRequest request(String name, WantedState earlier) {
    return new PackageRequest(name, earlier, want, Optional.empty(), context);
  }
}
