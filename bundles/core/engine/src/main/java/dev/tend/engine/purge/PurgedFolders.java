package dev.tend.engine.purge;

import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folders that one graph purges or mirrors into. A purged scheme counts as a folder. */
final class PurgedFolders {
  static final PurgedFolders NONE = new PurgedFolders(List.of());

  private final Map<Uid, List<Step>> purgers = new HashMap<>();

  PurgedFolders(List<Step> steps) {
    for (Step step : steps) {
      Purge purge = step.uids().purge().orElse(null);
      if (purge != null) {
        purgers.computeIfAbsent(purge.within(), _ -> new ArrayList<>()).add(step);
      }
    }
  }

  boolean isEmpty() {
    return purgers.isEmpty();
  }

  Set<Uid> folders() {
    return purgers.keySet();
  }

  /** Whether the thing lies anywhere below one of the folders. */
  boolean contains(Uid uid) {
    return nearestAbove(uid, folders()) != null;
  }

  /** Whether this graph has that resource, with the same purge. */
  boolean has(Step step) {
    Purge purge = step.uids().purge().orElseThrow();
    for (Step own : purgers.getOrDefault(purge.within(), List.of())) {
      if (own.id().equals(step.id()) && own.uids().purge().orElseThrow().reach() == purge.reach()) {
        return true;
      }
    }
    return false;
  }

  List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    for (List<Step> some : purgers.values()) {
      steps.addAll(some);
    }
    return steps;
  }

  /** The nearest of these folders above the thing. */
  static @Nullable Uid nearestAbove(Uid uid, Set<Uid> folders) {
    Uid at = above(uid);
    while (at != null && !folders.contains(at)) {
      at = above(at);
    }
    return at;
  }

  private static @Nullable Uid above(Uid uid) {
    if (RealPaths.isPath(uid)) {
      return uid.parent().orElse(null);
    }
    return uid.key().isEmpty() ? null : new Uid(uid.scheme(), "");
  }

  /** The resources that would delete a thing which the graph does not declare. */
  List<Step> purgersOf(Uid uid, CompiledGraph graph) {
    List<Step> found = new ArrayList<>();
    for (Uid at = above(uid); at != null; at = above(at)) {
      for (Step step : purgers.getOrDefault(at, List.of())) {
        boolean deep = step.uids().purge().orElseThrow().reach() != Purge.Reach.FILES;
        if (!step.meta().noop() && (deep || (at.equals(above(uid)) && !RealPaths.isFolder(uid)))) {
          found.add(step);
        }
      }
      // A purge passes over a declared folder, with all that is in it.
      if (graph.declares(at)) {
        break;
      }
    }
    return found;
  }
}
