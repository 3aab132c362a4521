package dev.tend.engine.purge;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Status;
import dev.tend.engine.compile.Step;
import dev.tend.engine.spi.EntryOrigin;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows the sources of mirrors, to tell an entry that a source has lost from a stray. */
final class MirrorSources {
  private final MirrorRecords records;
  private final Map<ResourceId, ShrunkenSource> shrunken = new LinkedHashMap<>();

  MirrorSources(MirrorRecords records) {
    this.records = records;
  }

  private static Purge purgeOf(Step step) {
    return step.uids().purge().orElseThrow();
  }

  private static EntryOrigin originOf(Step step) {
    return new EntryOrigin(step.id().kind(), purgeOf(step).within().key());
  }

  Collection<ShrunkenSource> shrunken() {
    return shrunken.values();
  }

  @Nullable ShrunkenSource find(ResourceId mirror) {
    return shrunken.get(mirror);
  }

  /** Forgets the mirrors that have left the graph, and their records once their folder is gone. */
  void keepOnly(PurgedFolders folders) {
    for (ShrunkenSource source : List.copyOf(shrunken.values())) {
      if (!folders.has(source.mirror())) {
        shrunken.remove(source.mirror().id());
      }
    }
    for (EntryOrigin origin : records.origins()) {
      Uid folder = new Uid("path", origin.folder());
      if (!folders.folders().contains(folder) && !RealPaths.mayExist(folder)) {
        records.forget(origin, records.from(origin));
      }
    }
  }

  /** Until a mirror's source has been listed once, all is held, since it may be empty. */
  boolean isHeld(Step step, Uid uid) {
    Set<Uid> known = records.from(originOf(step));
    return known.isEmpty() ? purgeOf(step).reach() == Purge.Reach.MIRROR : known.contains(uid);
  }

  void add(Step step, Set<Uid> supplied) {
    records.add(originOf(step), supplied);
  }

  /**
   * Compares a check's listing with the records. Returns whether any copies are held, or were until
   * now.
   */
  boolean observe(PurgeCheckReport report, long now) {
    Step step = report.step();
    EntryOrigin origin = originOf(step);
    Set<Uid> known = records.from(origin);
    ShrunkenSource before = shrunken.remove(step.id());
    boolean busy = report.finding() instanceof Finding.Waiting;
    boolean hasResult = !busy && !(report.finding() instanceof Finding.Unknown);
    // A check that came to a result and named no source means that the resource no longer has one.
    if (report.source().isEmpty() && (known.isEmpty() || !hasResult)) {
      return before != null;
    }
    Map<Uid, Status> listing = report.source().orElse(Map.of());
    boolean empty = report.source().isPresent() && ShrunkenSource.holdsNoFile(listing);
    boolean everyEntryCounts =
        empty && known.isEmpty() && purgeOf(step).reach() == Purge.Reach.MIRROR;
    Set<Uid> missing = new HashSet<>();
    for (Uid uid : report.postponed()) {
      if ((everyEntryCounts || known.contains(uid)) && !listing.containsKey(uid)) {
        missing.add(uid);
      }
    }
    Set<Uid> kept = new HashSet<>(listing.keySet());
    kept.addAll(missing);
    // The folder itself is recorded too, as the sign that its source has been listed.
    kept.add(purgeOf(step).within());
    Set<Uid> stale = new HashSet<>(known);
    stale.removeAll(kept);
    records.add(origin, kept);
    records.forget(origin, stale);
    if (missing.isEmpty()) {
      return before != null;
    }
    long version = ShrunkenSource.versionOf(listing);
    long since = before == null ? now : before.since();
    long changedAt =
        before == null || busy || before.version() != version ? now : before.changedAt();
    shrunken.put(
        step.id(), new ShrunkenSource(step, missing, empty, version, since, changedAt, now));
    return true;
  }

  /** Forgets the copies of what the source has lost, which makes them strays. */
  void release(ShrunkenSource source) {
    shrunken.remove(source.mirror().id());
    records.forget(originOf(source.mirror()), source.missing());
  }
}
