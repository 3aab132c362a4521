package dev.tend.resource.pkg;

import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.kit.PropertyHistory;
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
final class PackageUndo {
  private static final String VERSION = "version";
  private static final String SINCE = "since";
  private static final String STATE = "state";
  private static final String DEPENDENCY = "dependency";

  /** The prior state of a package that Tend has only marked as wanted. */
  static final Value.Mapping PRIOR_OF_MARK = Value.Mapping.of(Map.of(DEPENDENCY, true));

  private final PkgSpec want;
  private final PropertyHistory history;
  private final ToolCoordinator coordinator;
  private final PackageTool tool;
  private final Context context;
  private final PackageInventory inventory;
  private final String name;
  private final PackageStatus found;
  private final List<SideEffectLog> logs;
  private final boolean wasDependency;

  PackageUndo(PkgSpec want, Past past, ToolCoordinator coordinator, Context context)
      throws IOException, InterruptedException {
    this.want = want;
    this.coordinator = coordinator;
    this.context = context;
    history = new PropertyHistory(past);
    tool = coordinator.tool();
    inventory = tool.inventory();
    name = inventory.key(want.package_());
    found = inventory.of(name);
    logs = SideEffectLog.allOf(context, name, past.prior());
    wasDependency = history.prior(DEPENDENCY).equals(Optional.of("true"));
  }

  static Value.Mapping priorOf(PackageStatus found, boolean wasDependency) {
    String version = found.isPresent() ? found.version() : "";
    return Value.Mapping.of(
        Map.of(VERSION, version, SINCE, System.currentTimeMillis(), DEPENDENCY, wasDependency));
  }

  static Value.Mapping leftBy(WantedState state) {
    return Value.Mapping.of(Map.of(STATE, state.text()));
  }

  Finding find() throws IOException, InterruptedException {
    String version = history.prior(VERSION).orElse(null);
    if (version == null) {
      return findMark();
    }
    WantedState left = history.left(STATE).map(WantedState::parse).orElse(want.state());
    WantedState earlier =
        version.isEmpty() ? WantedState.UNINSTALLED : WantedState.version(version);
    if (earlier.isMetBy(found)) {
      Set<String> leftovers = leftovers();
      return leftovers.isEmpty()
          ? findMark()
          : change(Change.Verb.REMOVE, earlier, List.of(dependencies(leftovers)));
    } else if (found.held()) {
      return Finding.spared("the package is held");
    } else if (earlier.isAbsent()) {
      return left.isAbsent()
          ? Finding.spared("someone else has installed it since")
          : findRemoval();
    } else if (left.goal() == WantedState.Goal.NEWEST ? !found.isPresent() : !left.isMetBy(found)) {
      return Finding.spared("the package is not as Tend left it");
    }
    return findRestoration(earlier);
  }

  private Finding findMark() throws IOException, InterruptedException {
    if (!wasDependency || !found.isInstalled() || tool.automatic().contains(name)) {
      return Finding.inOrder();
    }
    Diff diff = Diff.of("mark", "wanted", DEPENDENCY);
    return change(Change.Verb.UPDATE, WantedState.INSTALLED, List.of(diff));
  }

  private Finding findRemoval() throws IOException, InterruptedException {
    Set<String> dependants = tool.dependants(Set.of(name));
    boolean areBeingUndone =
        dependants.stream().noneMatch(it -> context.declares(PkgKind.wantedUid(it)))
            && dependants.stream().anyMatch(it -> context.declares(Uid.pkg(it)));
    if (!dependants.isEmpty() && !areBeingUndone) {
      return Finding.spared("it is needed by " + String.join(", ", dependants));
    }
    String shown = dependants.isEmpty() ? "uninstalled" : "uninstalled once nothing needs it";
    return change(Change.Verb.REMOVE, WantedState.UNINSTALLED, diffsTo(shown));
  }

  private Finding findRestoration(WantedState earlier) throws IOException, InterruptedException {
    if (tool.offerOf(name).versionFor(earlier).isEmpty()) {
      return Finding.spared("no source offers its earlier version, " + earlier);
    }
    var install =
        new PackageTool.Install(Map.of(name, earlier.text()), Set.of(), request(earlier).options());
    String removed = String.join(", ", tool.simulate(install).removed());
    return removed.isEmpty()
        ? change(Change.Verb.UPDATE, earlier, diffsTo(earlier.text()))
        : Finding.spared("version %s would remove %s".formatted(earlier, removed));
  }

  /** Dependencies are left over if Tend was stopped right after it removed the package itself. */
  private Set<String> leftovers() throws IOException, InterruptedException {
    Set<String> leftovers = new TreeSet<>(effects().installed());
    leftovers.removeIf(
        it -> !inventory.of(it).isPresent() || context.declares(PkgKind.wantedUid(it)));
    if (!leftovers.isEmpty()) {
      leftovers.retainAll(tool.unneeded());
    }
    return leftovers;
  }

  private List<Diff> diffsTo(String state) throws IOException {
    List<Diff> diffs = new ArrayList<>(List.of(Diff.of(STATE, found, state)));
    PackageTool.SideEffects effects = effects();
    Set<String> installed = new TreeSet<>(effects.installed());
    installed.removeIf(it -> context.declares(Uid.pkg(it)));
    if (!installed.isEmpty()) {
      diffs.add(dependencies(installed));
    }
    if (!effects.removed().isEmpty()) {
      diffs.add(Diff.of("removed with it", String.join(", ", effects.removed()), "installed"));
    }
    return diffs;
  }

  private static Diff dependencies(Set<String> names) {
    return Diff.of("came with it", String.join(", ", names), "uninstalled unless needed");
  }

  private Change change(Change.Verb verb, WantedState earlier, List<Diff> diffs)
      throws IOException {
    var member = new UndoTransaction.Member(request(earlier), effects(), logs, wasDependency);
    String key = "undo " + member.request().options();
    return coordinator.batched(verb, diffs, key, member, coordinator::undo);
  }

  private PackageTool.SideEffects effects() throws IOException {
    return SideEffectLog.read(logs, history.prior(SINCE).map(Long::parseLong).orElse(0L));
  }

  private PackageRequest request(WantedState earlier) {
    return new PackageRequest(name, earlier, want, Optional.empty(), context);
  }
}
