package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Undoes packages together, and removes none that Tend did not bring. */
final class Reversal {
  /** The state to go back to, what else had come and gone, and where that is noted. */
  record Part(
      Request request, PackageTool.Effects effects, List<Trail> trails, boolean wasDependency) {}

  private final PackageTool tool;
  private final List<Part> parts;
  private final Context context;

  Reversal(PackageTool tool, List<Part> parts) {
    this.tool = tool;
    this.parts = parts;
    context = parts.getFirst().request().context();
  }

  Map<Part, Failure> run() throws IOException, InterruptedException {
    List<Request> requests = parts.stream().map(Part::request).toList();
    List<Request> removals = requests.stream().filter(it -> it.state().isAbsent()).toList();
    Map<Request, Failure> failures =
        new HashMap<>(transact(requests.stream().filter(it -> !it.state().isAbsent()).toList()));

    Set<String> needed = Transaction.namesOf(removals);
    needed.retainAll(tool.inventory().present());
    Set<String> free = removable(needed);
    needed.removeAll(free);
    failures.putAll(transact(removals.stream().filter(it -> free.contains(it.name())).toList()));

    List<Part> done = parts.stream().filter(it -> !failures.containsKey(it.request())).toList();
    Set<String> dependencies = new TreeSet<>(needed);
    done.stream().filter(Part::wasDependency).forEach(it -> dependencies.add(it.request().name()));
    dependencies.retainAll(tool.inventory().present());
    if (!dependencies.isEmpty()) {
      tool.mark(dependencies, PackageTool.Mark.DEPENDENCY, context.log());
    }
    sweep(done, needed);
    bringBack(done);
    for (Part part : done) {
      Request request = part.request();
      if (needed.contains(request.name()) && tool.inventory().of(request.name()).isPresent()) {
        request.context().log().warn("it stays, marked as a dependency, while others need it");
      }
      for (Trail trail : part.trails()) {
        trail.erase();
      }
    }

    Map<Part, Failure> failed = new HashMap<>();
    for (Part part : parts) {
      Optional.ofNullable(failures.get(part.request())).ifPresent(it -> failed.put(part, it));
    }
    return failed;
  }

  private Map<Request, Failure> transact(List<Request> requests)
      throws IOException, InterruptedException {
    return requests.isEmpty() ? Map.of() : new Transaction(tool, requests).run();
  }

  /** Removes what came with the packages, if it is still a mere dependency and nothing needs it. */
  private void sweep(List<Part> done, Set<String> marked) throws IOException, InterruptedException {
    Set<String> ours = new TreeSet<>(marked);
    done.forEach(part -> ours.addAll(part.effects().brought()));
    ours.retainAll(tool.inventory().present());
    ours.removeIf(name -> context.declares(Pkg.wanted(name)));
    if (!ours.isEmpty()) {
      ours.retainAll(tool.unneeded());
      Set<String> free = removable(ours);
      if (!free.isEmpty()) {
        remove(free);
      }
    }
  }

  /** apt also fails over any other package that it cannot configure. */
  private void remove(Set<String> names) throws IOException, InterruptedException {
    try {
      tool.carryOut(new PackageTool.Remove(names), context.log());
    } catch (Failure failure) {
      if (names.stream().anyMatch(tool.inventory().present()::contains)) {
        throw failure;
      }
    }
  }

  /** Installs what went with the packages, unless a resource has a say in it. */
  private void bringBack(List<Part> done) throws IOException, InterruptedException {
    Map<String, Request> requests = new TreeMap<>();
    for (Part part : done) {
      Request cause = part.request();
      for (String name : part.effects().taken()) {
        if (!context.declares(Pkg.uid(name))) {
          requests.put(
              name,
              new Request(
                  name, State.INSTALLED, cause.fields(), Optional.empty(), cause.context()));
        }
      }
    }
    transact(List.copyOf(requests.values()))
        .forEach((request, failure) ->
            request.context().log().warn(request.name() + " is not back: " + failure.message()));
  }

  /** Those of the packages that can go without taking any other along. */
  private Set<String> removable(Set<String> names) throws IOException, InterruptedException {
    if (names.isEmpty() || dependants(names).isEmpty()) {
      return Set.copyOf(names);
    }
    Set<String> free = new TreeSet<>();
    for (String name : names) {
      Set<String> more = new TreeSet<>(free);
      more.add(name);
      Set<String> along = dependants(more);
      if (names.containsAll(along)) {
        free.add(name);
        free.addAll(along);
      }
    }
    return free;
  }

  private Set<String> dependants(Set<String> names) throws IOException, InterruptedException {
    return tool.preview(new PackageTool.Remove(names)).taken();
  }
}
