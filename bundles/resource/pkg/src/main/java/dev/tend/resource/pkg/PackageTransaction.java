package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.resource.pkg.tool.PackageInventory;
import dev.tend.resource.pkg.tool.PackageStatus;
import dev.tend.resource.pkg.tool.PackageTool;
import dev.tend.resource.pkg.tool.WantedState;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Installs or removes packages with equal options in one run of the tool. If that fails, it bisects
 * them until each bad one fails alone. The database decides what worked, not the exit status.
 */
final class PackageTransaction {
  private final PackageTool tool;
  private final List<PackageRequest> requests;
  private final PackageRequest first;
  private final boolean removes;
  private final Log log;
  private final VersionResolver resolver;
  private final Map<PackageRequest, Failure> failures = new HashMap<>();

  PackageTransaction(PackageTool tool, List<PackageRequest> requests) {
    this.tool = tool;
    this.requests = requests;
    first = requests.getFirst();
    removes = first.state().isAbsent();
    log = first.context().log();
    resolver = new VersionResolver(tool, first);
  }

  Map<PackageRequest, Failure> run() throws IOException, InterruptedException {
    PackageInventory start = tool.inventory();
    tool.prepare(removes ? Set.of() : namesOf(requests), first.options(), log);
    if (!removes) {
      resolver.updateIfStale(requests);
    }
    applyOrBisect(requests);
    if (!removes) {
      var _ = markAsWanted();
    }
    PackageInventory end = tool.inventory();
    failures.replaceAll((request, failure) ->
        start.of(request.name()).equals(end.of(request.name())) ? failure.untouched() : failure);
    return failures;
  }

  /** Marks those that came as dependencies. Returns all failures so far. */
  Map<PackageRequest, Failure> markAsWanted() throws IOException, InterruptedException {
    List<PackageRequest> installed =
        requests.stream().filter(it -> !failures.containsKey(it)).toList();
    Set<String> names = namesOf(installed);
    names.retainAll(tool.automatic());
    if (names.isEmpty()) {
      return failures;
    }
    Failure failure = new Failure("the tool reported success, but it is still a dependency");
    try {
      tool.mark(names, PackageTool.Mark.WANTED, log);
    } catch (Failure refusal) {
      failure = refusal;
    }
    for (PackageRequest request : installed) {
      if (tool.automatic().contains(request.name())) {
        failures.put(request, failure);
      }
    }
    return failures;
  }

  private void applyOrBisect(List<PackageRequest> group) throws IOException, InterruptedException {
    Map<PackageRequest, WantedState> targets = new LinkedHashMap<>();
    group.forEach(request -> targets.put(request, request.state()));
    dropSatisfied(targets);
    if (!removes && !targets.isEmpty()) {
      targets.putAll(resolver.resolve(List.copyOf(targets.keySet()), failures));
      targets.keySet().removeAll(failures.keySet());
      dropSatisfied(targets);
    }
    if (targets.isEmpty()) {
      return;
    }
    int tried = targets.size();
    Optional<Failure> failure = attempt(targets);
    dropSatisfied(targets);
    List<PackageRequest> left = List.copyOf(targets.keySet());
    if (left.isEmpty()) {
      failure.ifPresent(it -> log.warn("done, although " + it.message()));
    } else if (!removes && resolver.updateOnce()) {
      // A stale index names files that are gone, and versions that no longer fit together.
      applyOrBisect(left);
    } else if (tried > 1) {
      applyOrBisect(left.subList(0, left.size() / 2));
      applyOrBisect(left.subList(left.size() / 2, left.size()));
    } else {
      PackageStatus found = tool.inventory().of(left.getFirst().name());
      Failure unexplained = new Failure("the tool reported success, but the state is: " + found);
      failures.put(left.getFirst(), failure.orElse(unexplained));
    }
  }

  private void dropSatisfied(Map<PackageRequest, WantedState> targets)
      throws IOException, InterruptedException {
    PackageInventory inventory = tool.inventory();
    targets.entrySet().removeIf(it -> it.getValue().isMetBy(inventory.of(it.getKey().name())));
  }

  private Optional<Failure> attempt(Map<PackageRequest, WantedState> targets)
      throws IOException, InterruptedException {
    try {
      ResolvedOperation resolved = resolve(targets);
      resolved.refuseToRemoveWanted(first.context());
      if (resolved.operation() instanceof PackageTool.Install install) {
        tool.download(install, log);
      }
      PackageTool.SideEffects effects = resolved.effects();
      recordExpectedEffects(targets, effects);
      execute(resolved.operation(), targets.keySet());
      if (!effects.removed().isEmpty()) {
        log.warn("this also removed " + String.join(", ", effects.removed()));
      }
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of(failure);
    }
  }

  private ResolvedOperation resolve(Map<PackageRequest, WantedState> targets)
      throws IOException, InterruptedException {
    Map<String, String> versions = new TreeMap<>();
    targets.forEach((request, state) -> versions.put(request.name(), state.text()));
    boolean purges = first.state().goal() == WantedState.Goal.PURGED;
    PackageTool.Operation operation =
        removes
            ? new PackageTool.Remove(versions.keySet(), purges, first.options())
            : new PackageTool.Install(versions, Set.of(), first.options());
    return ResolvedOperation.of(operation, tool, first.context());
  }

  /** Writes the logs before the tool runs, since the tool may outlive Tend. */
  private void recordExpectedEffects(
      Map<PackageRequest, WantedState> targets, PackageTool.SideEffects effects)
      throws IOException, InterruptedException {
    for (Map.Entry<PackageRequest, WantedState> target : targets.entrySet()) {
      Optional<SideEffectLog> effectLog = target.getKey().sideEffectLog();
      if (effectLog.isPresent()) {
        // An undo must not reinstall what was removed because of another request.
        Set<String> removed =
            targets.size() == 1 || effects.removed().isEmpty()
                ? effects.removed()
                : resolve(Map.ofEntries(target)).effects().removed();
        effectLog.get().record(new PackageTool.SideEffects(effects.installed(), removed));
      }
    }
  }

  private void execute(PackageTool.Operation operation, Set<PackageRequest> group)
      throws IOException, InterruptedException {
    Set<String> before = tool.inventory().present();
    tool.execute(operation, log);
    Set<String> installed = tool.inventory().present();
    installed.removeAll(before);
    for (PackageRequest request : group) {
      if (request.sideEffectLog().isPresent()) {
        request.sideEffectLog().get().record(new PackageTool.SideEffects(installed, Set.of()));
      }
    }
  }

  static Set<String> namesOf(List<PackageRequest> requests) {
    return new TreeSet<>(requests.stream().map(PackageRequest::name).toList());
  }
}
