package dev.tend.engine.purge;

import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.spi.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** What an earlier graph declared in a purged folder, and the graph in force does not. */
final class DroppedEntries {
  private final PurgeRecords records;
  private final PurgedFolders folders;
  private final CompiledGraph graph;

  /** The declared UID of each entry that the graph writes through another link than its folder. */
  private final Map<Uid, Uid> aliases = new HashMap<>();

  /** Those that no purge would delete now. Their records stay, since the purge may come back. */
  private final Set<Uid> unthreatened = new HashSet<>();

  private final Map<Uid, List<Step>> threatened = new HashMap<>();

  DroppedEntries(PurgeRecords records, PurgedFolders folders, CompiledGraph graph) {
    this.records = records;
    this.folders = folders;
    this.graph = graph;
  }

  /** What these resources declare in the purged folders, each written as its folder is. */
  List<Uid> declaredBy(List<Step> steps) {
    RealPaths paths = new RealPaths();
    Map<Uid, Uid> byRealPath = new HashMap<>();
    for (Uid folder : folders.folders()) {
      byRealPath.put(paths.follow(folder), folder);
    }
    List<Uid> found = new ArrayList<>();
    for (Step step : steps) {
      for (Uid uid : declaredBy(step)) {
        if (PurgedFolders.nearestAbove(uid, folders.folders()) != null) {
          found.add(uid);
          continue;
        }
        Uid real = paths.locate(uid);
        Uid top = PurgedFolders.nearestAbove(real, byRealPath.keySet());
        if (top != null) {
          String below = real.key().substring(top.key().length());
          Uid entry =
              new Uid(uid.scheme(), Objects.requireNonNull(byRealPath.get(top)).key() + below);
          aliases.put(entry, uid);
          found.add(entry);
        }
      }
    }
    return found;
  }

  static List<Uid> declaredBy(Step step) {
    List<Uid> uids = new ArrayList<>(step.uids().owned());
    uids.addAll(step.uids().touched());
    return uids;
  }

  /** Compares the records with the graph. Returns those of entries that no longer exist. */
  List<Uid> survey() {
    threatened.clear();
    unthreatened.clear();
    List<Uid> gone = new ArrayList<>();
    for (Uid uid : records.from(Origin.GRAPH)) {
      if (graph.declares(uid) || graph.declares(aliases.getOrDefault(uid, uid))) {
        continue;
      }
      List<Step> purgers = folders.purgersOf(uid, graph);
      if (!RealPaths.mayExist(uid)) {
        gone.add(uid);
      } else if (purgers.isEmpty()) {
        unthreatened.add(uid);
      } else {
        threatened.put(uid, purgers);
      }
    }
    return gone;
  }

  /** Those that would be deleted, each with the resources that would do it. */
  Map<Uid, List<Step>> threatened() {
    return threatened;
  }

  /** It holds from the moment at which the graph lets go of the entry, before any survey. */
  boolean holdsBack(Uid uid) {
    return records.from(Origin.GRAPH).contains(uid) && !unthreatened.contains(uid);
  }

  /** Makes strays of those that would be deleted. */
  void release() {
    records.forget(Origin.GRAPH, threatened.keySet());
    threatened.clear();
  }
}
