package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Uid;
import dev.tend.resource.pkg.tool.PackageTool;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Undoes several packages together, and removes none that Tend did not install. */
final class UndoTransaction {
  /** One package: the state to go back to, its side effects, and the logs that record them. */
  record Member(
      PackageRequest request,
      PackageTool.SideEffects effects,
      List<SideEffectLog> logs,
      boolean wasDependency) {}

  private final PackageTool tool;
  private final List<Member> members;
  private final Context context;

  UndoTransaction(PackageTool tool, List<Member> members) {
    this.tool = tool;
    this.members = members;
    context = members.getFirst().request().context();
  }

  Map<Member, Failure> run() throws IOException, InterruptedException {
    List<PackageRequest> requests = members.stream().map(Member::request).toList();
    List<PackageRequest> removals = requests.stream().filter(it -> it.state().isAbsent()).toList();
    Map<PackageRequest, Failure> failures =
        new HashMap<>(transact(requests.stream().filter(it -> !it.state().isAbsent()).toList()));

    Set<String> needed = PackageTransaction.namesOf(removals);
    needed.retainAll(tool.inventory().present());
    Set<String> removable = removable(needed);
    needed.removeAll(removable);
    failures.putAll(
        transact(removals.stream().filter(it -> removable.contains(it.name())).toList()));

    List<Member> done = members.stream().filter(it -> !failures.containsKey(it.request())).toList();
    Set<String> dependencies = new TreeSet<>(needed);
    done.stream()
        .filter(Member::wasDependency)
        .forEach(it -> dependencies.add(it.request().name()));
    dependencies.retainAll(tool.inventory().present());
    if (!dependencies.isEmpty()) {
      tool.mark(dependencies, PackageTool.Mark.DEPENDENCY, context.log());
    }
    removeUnneededDependencies(done, needed);
    reinstallRemoved(done);
    for (Member member : done) {
      PackageRequest request = member.request();
      if (needed.contains(request.name()) && tool.inventory().of(request.name()).isPresent()) {
        request.context().log().warn("it stays, marked as a dependency, while others need it");
      }
      for (SideEffectLog log : member.logs()) {
        log.delete();
      }
    }

    Map<Member, Failure> failed = new HashMap<>();
    for (Member member : members) {
      Optional.ofNullable(failures.get(member.request())).ifPresent(it -> failed.put(member, it));
    }
    return failed;
  }

  private Map<PackageRequest, Failure> transact(List<PackageRequest> requests)
      throws IOException, InterruptedException {
    return requests.isEmpty() ? Map.of() : new PackageTransaction(tool, requests).run();
  }

  /** Removes what came with the packages, if it is still a mere dependency and nothing needs it. */
  private void removeUnneededDependencies(List<Member> done, Set<String> marked)
      throws IOException, InterruptedException {
    Set<String> ours = new TreeSet<>(marked);
    done.forEach(member -> ours.addAll(member.effects().installed()));
    ours.retainAll(tool.inventory().present());
    ours.removeIf(name -> context.declares(PkgKind.wantedUid(name)));
    if (!ours.isEmpty()) {
      ours.retainAll(tool.unneeded());
    }
    Set<String> removable = removable(ours);
    try {
      if (!removable.isEmpty()) {
        tool.execute(new PackageTool.Remove(removable), context.log());
      }
    } catch (Failure failure) {
      // apt also fails if it cannot configure some unrelated package, so the database decides.
      if (removable.stream().anyMatch(tool.inventory().present()::contains)) {
        throw failure;
      }
    }
  }

  /** Installs again what was removed along with the packages, unless the graph declares it. */
  private void reinstallRemoved(List<Member> done) throws IOException, InterruptedException {
    Map<String, PackageRequest> requests = new TreeMap<>();
    for (Member member : done) {

      for (String name : member.effects().removed()) {
        if (!context.declares(Uid.pkg(name))) {
          requests.put(name, member.request().toInstall(name));
        }
      }
    }
    transact(List.copyOf(requests.values()))
        .forEach((request, failure) ->
            request.context().log().warn(request.name() + " is not back: " + failure.message()));
  }

  /** Those of the packages that can go without taking any other along. */
  private Set<String> removable(Set<String> names) throws IOException, InterruptedException {
    if (names.isEmpty() || tool.dependants(names).isEmpty()) {
      return Set.copyOf(names);
    }
    Set<String> removable = new TreeSet<>();
    for (String name : names) {
      Set<String> more = new TreeSet<>(removable);
      more.add(name);
      Set<String> along = tool.dependants(more);
      if (names.containsAll(along)) {
        removable.add(name);
        removable.addAll(along);
      }
    }
    return removable;
  }
}
