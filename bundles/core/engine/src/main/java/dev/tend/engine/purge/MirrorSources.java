package dev.tend.engine.purge;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Status;
import dev.tend.engine.compile.Step;
import dev.tend.engine.spi.EntryOrigin;
import dev.tend.engine.spi.Ledger;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Follows the sources of mirrors, to tell an entry that a source has lost from a stray. */
final class MirrorSources {
  private final Ledger ledger;
  private final Consumer<Ledger.Write> writer;

  /** The entries that each source has supplied. The ledger has a copy, for the next process. */
  private final Map<EntryOrigin, Set<Uid>> supplied = new HashMap<>();

  private boolean loaded;
  private final Map<ResourceId, ShrunkenSource> shrunken = new LinkedHashMap<>();

  MirrorSources(Ledger ledger, Consumer<Ledger.Write> writer) {
    this.ledger = ledger;
    this.writer = writer;
  }

  /** Reads the ledger, once. */
  void load() throws Failure {
    if (!loaded) {
      supplied.putAll(ledger.origins());
      loaded = true;
    }
  }

  private Set<Uid> suppliedTo(Step mirror) {
    return supplied.getOrDefault(originOf(mirror), Set.of());
  }

  /** Replaces what a source has supplied, and writes the difference to the ledger. */
  private void record(EntryOrigin origin, Set<Uid> now) {
    Set<Uid> before =
        Objects.requireNonNullElse(
            now.isEmpty() ? supplied.remove(origin) : supplied.put(origin, now), Set.of());
    List<Uid> added = now.stream().filter(uid -> !before.contains(uid)).toList();
    List<Uid> gone = before.stream().filter(uid -> !now.contains(uid)).toList();
    if (!added.isEmpty()) {
      writer.accept(new Ledger.AddOrigin(origin, added));
    }
    if (!gone.isEmpty()) {
      writer.accept(new Ledger.DropOrigin(origin, gone));
    }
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
    for (EntryOrigin origin : List.copyOf(supplied.keySet())) {
      Uid folder = new Uid("path", origin.folder());
      if (!folders.folders().contains(folder) && !RealPaths.mayExist(folder)) {
        record(origin, Set.of());
      }
    }
  }

  /** Until a mirror's source has been listed once, all is held, since it may be empty. */
  boolean isHeld(Step step, Uid uid) {
    Set<Uid> known = suppliedTo(step);
    return known.isEmpty() ? purgeOf(step).reach() == Purge.Reach.MIRROR : known.contains(uid);
  }

  void add(Step step, Set<Uid> entries) {
    Set<Uid> now = new HashSet<>(suppliedTo(step));
    now.addAll(entries);
    record(originOf(step), now);
  }

  /**
   * Compares a check's listing with the records. Returns whether any copies are held, or were until
   * now.
   */
  boolean observe(PurgeCheckReport report, long now) {
    Step step = report.step();
    Set<Uid> known = suppliedTo(step);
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
    record(originOf(step), kept);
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
    Set<Uid> now = new HashSet<>(suppliedTo(source.mirror()));
    now.removeAll(source.missing());
    record(originOf(source.mirror()), now);
  }
}
