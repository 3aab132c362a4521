package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Batch;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Planning;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares one package with what is wanted of it. */
record Comparison(PkgSpec want, PackageSystem system, Context context) {
  /** A quick look, which needs no lock. */
  boolean isInOrder() throws IOException, InterruptedException {
    return want.state().isMetBy(system.tool().inventory().of(want.packageName()));
  }

  Finding find() throws IOException, InterruptedException {
    Inventory inventory = system.tool().inventory();
    String name = inventory.key(want.packageName());
    Standing found = inventory.of(name);
    State state = want.state();
    if (state.isMetBy(found)) {
      return Finding.inOrder();
    } else if (state.goal() == State.Goal.NEWEST && found.isInstalled()) {
      return findUpgrade(name, found);
    } else if (found.held()) {
      throw new Failure("the package is held; release it with: apt-mark unhold " + name);
    }
    return change(name, found, Diff.of("state", found, state));
  }

  private Finding findUpgrade(String name, Standing found)
      throws IOException, InterruptedException {
    PackageTool tool = system.tool();
    String candidate = tool.candidates().getOrDefault(name, found.version());
    boolean differs = !candidate.equals(found.version());
    if (found.held()) {
      return differs ? Finding.spared("it is held at " + found.version()) : Finding.inOrder();
    } else if (context.planning().filter(Comparison::changesSources).isPresent()) {
      return Finding.unknown("the sources change first");
    } else if (tool.isIndexBehind()) {
      return change(name, found, Diff.of("index", "older than the sources", "updated"));
    }
    return differs ? change(name, found, Diff.of("state", found, candidate)) : Finding.inOrder();
  }

  private static boolean changesSources(Planning planning) {
    return Footprints.SETTINGS.stream().anyMatch(planning::changes);
  }

  private Change change(String name, Standing found, Diff diff)
      throws IOException, InterruptedException {
    State state = want.state();
    List<Diff> diffs = new ArrayList<>(List.of(diff));
    if (state.isAbsent() && found.isPresent() && context.planning().isPresent()) {
      Set<String> taken =
          system.tool().preview(new PackageTool.Remove(Set.of(name), false)).taken();
      if (!taken.isEmpty()) {
        diffs.add(
            Diff.of("removed with it", Optional.empty(), String.join(", ", new TreeSet<>(taken))));
      }
    }
    Change.Verb verb =
        state.isAbsent()
            ? Change.Verb.REMOVE
            : found.isPresent() ? Change.Verb.UPDATE : Change.Verb.CREATE;
    Optional<Trail> trail =
        context.isUndoable() ? Optional.of(new Trail(context, name)) : Optional.empty();
    Request request = new Request(name, state, want.allowuntrusted(), trail, context);
    Batch<Request> batch =
        requests -> system.atRest(context.log(), () -> system.transact(requests));
    return Finding.change(verb, diffs, alone(request, batch))
        .withFingerprint(diff.found() + " " + diff.wanted())
        .withPrior(Undo.priorOf(found))
        .withLeft(Undo.leftBy(state))
        .batched(batchKey(), request, batch);
  }

  private String batchKey() {
    State state = want.state();
    return List.of(
            system.family(),
            state.isAbsent() ? state : State.INSTALLED,
            want.allowuntrusted(),
            want.allownonfree(),
            want.allowunsupported())
        .toString();
  }

  /** The action of a change that finds no others to share its batch with. */
  static <T> Action alone(T item, Batch<T> batch) {
    return () -> {
      Failure failure = batch.run(List.of(item)).get(item);
      if (failure != null) {
        throw failure;
      }
    };
  }
}
