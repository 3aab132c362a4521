package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Makes requests of one sort, with equal options, in one run of the tool. If that fails it halves
 * them, until each that fails does so alone. The database says what has worked, not the exit
 * status.
 */
final class Transaction {
  private final PackageTool tool;
  private final List<Request> requests;
  private final Request first;
  private final Log log;
  private final Index index;
  private final Map<Request, Failure> failures = new HashMap<>();

  Transaction(PackageTool tool, List<Request> requests) {
    this.tool = tool;
    this.requests = requests;
    first = requests.getFirst();
    log = first.context().log();
    index = new Index(tool, first);
  }

  Map<Request, Failure> run() throws IOException, InterruptedException {
    Inventory start = tool.inventory();
    tool.prepare(removes() ? Set.of() : namesOf(requests), first.options(), log);
    if (!removes()) {
      index.updateIfStale(requests);
    }
    settle(requests);
    if (!removes()) {
      markAsWanted(requests.stream().filter(it -> !failures.containsKey(it)).toList());
    }
    Inventory end = tool.inventory();
    failures.replaceAll((request, failure) ->
        start.of(request.name()).equals(end.of(request.name())) ? failure.untouched() : failure);
    return failures;
  }

  /** Marks those that came as dependencies, and gives the failures. */
  Map<Request, Failure> markOnly() throws IOException, InterruptedException {
    markAsWanted(requests);
    return failures;
  }

  private void markAsWanted(List<Request> installed) throws IOException, InterruptedException {
    Set<String> names = namesOf(installed);
    names.retainAll(tool.automatic());
    if (names.isEmpty()) {
      return;
    }
    Failure failure = new Failure("the tool reported success, but it is still a dependency");
    try {
      tool.mark(names, PackageTool.Mark.WANTED, log);
    } catch (Failure refusal) {
      failure = refusal;
    }
    for (Request request : installed) {
      if (tool.automatic().contains(request.name())) {
        failures.put(request, failure);
      }
    }
  }

  private boolean removes() {
    return first.state().isAbsent();
  }

  private void settle(List<Request> group) throws IOException, InterruptedException {
    Map<Request, State> targets = new LinkedHashMap<>();
    group.forEach(request -> targets.put(request, request.state()));
    dropMet(targets);
    if (!removes() && !targets.isEmpty()) {
      targets.putAll(index.resolve(List.copyOf(targets.keySet()), failures));
      targets.keySet().removeAll(failures.keySet());
      dropMet(targets);
    }
    if (targets.isEmpty()) {
      return;
    }
    int tried = targets.size();
    Optional<Failure> failure = attempt(targets);
    dropMet(targets);
    List<Request> left = List.copyOf(targets.keySet());
    if (left.isEmpty()) {
      failure.ifPresent(it -> log.warn("done, although " + it.message()));
    } else if (!removes() && index.updateOnce()) {
      // A stale index names files that are gone, and versions that no longer fit together.
      settle(left);
    } else if (tried > 1) {
      settle(left.subList(0, left.size() / 2));
      settle(left.subList(left.size() / 2, left.size()));
    } else {
      Standing found = tool.inventory().of(left.getFirst().name());
      failures.put(
          left.getFirst(),
          failure.orElse(new Failure("the tool reported success, but the state is: " + found)));
    }
  }

  private void dropMet(Map<Request, State> targets) throws IOException, InterruptedException {
    Inventory inventory = tool.inventory();
    targets.entrySet().removeIf(it -> it.getValue().isMetBy(inventory.of(it.getKey().name())));
  }

  private Optional<Failure> attempt(Map<Request, State> targets)
      throws IOException, InterruptedException {
    try {
      Resolution resolution = resolve(targets);
      resolution.refuseToTakeWanted(first.context());
      PackageTool.Order order = resolution.order();
      PackageTool.Effects effects = resolution.effects();
      if (order instanceof PackageTool.Install install) {
        tool.download(install, log);
      }
      noteAhead(targets, effects);
      carryOut(order, targets.keySet());
      if (!effects.taken().isEmpty()) {
        log.warn("this also removed " + String.join(", ", effects.taken()));
      }
      return Optional.empty();
    } catch (Failure failure) {
      return Optional.of(failure);
    }
  }

  private Resolution resolve(Map<Request, State> targets) throws IOException, InterruptedException {
    return Resolution.of(orderFor(targets), tool, first.context());
  }

  private PackageTool.Order orderFor(Map<Request, State> targets) {
    if (removes()) {
      return new PackageTool.Remove(
          namesOf(targets.keySet()), first.state().goal() == State.Goal.PURGED, first.options());
    }
    Map<String, String> versions = new TreeMap<>();
    targets.forEach((request, version) -> versions.put(request.name(), version.text()));
    return new PackageTool.Install(versions, Set.of(), first.options());
  }

  /** Before the change, which may outlive Tend. */
  private void noteAhead(Map<Request, State> targets, PackageTool.Effects effects)
      throws IOException, InterruptedException {
    for (Map.Entry<Request, State> target : targets.entrySet()) {
      Optional<Trail> trail = target.getKey().trail();
      if (trail.isPresent()) {
        // An undo must not bring back what went because of another request.
        Set<String> taken =
            targets.size() == 1 || effects.taken().isEmpty()
                ? effects.taken()
                : resolve(Map.ofEntries(target)).effects().taken();
        trail.get().note(new PackageTool.Effects(effects.brought(), taken));
      }
    }
  }

  private void carryOut(PackageTool.Order order, Set<Request> group)
      throws IOException, InterruptedException {
    Set<String> before = tool.inventory().present();
    tool.carryOut(order, log);
    Set<String> brought = tool.inventory().present();
    brought.removeAll(before);
    for (Request request : group) {
      if (request.trail().isPresent()) {
        request.trail().get().note(new PackageTool.Effects(brought, Set.of()));
      }
    }
  }

  static Set<String> namesOf(Collection<Request> requests) {
    return requests.stream().map(Request::name).collect(Collectors.toCollection(TreeSet::new));
  }
}
