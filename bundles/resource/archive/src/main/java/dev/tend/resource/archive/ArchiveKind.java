package dev.tend.resource.archive;

import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Objections;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Recheck;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Surveyor;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Checksum;
import dev.tend.kit.disk.CopySources;
import dev.tend.kit.disk.DiskEntries;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.osgi.service.component.annotations.Component;

/** Keeps an archive unpacked. */
@Component
@Kind("archive")
public final class ArchiveKind implements Resource<ArchiveSpec>, Surveyor<ArchiveSpec> {
  private final ChecksumCache checksums = new ChecksumCache();

  @Override
  public Finding check(ArchiveSpec want, Context context) throws IOException, InterruptedException {
    Optional<String> obstacle = obstacle(want, context);
    if (obstacle.isPresent()) {
      return Finding.unknown(obstacle.get());
    }
    Disk disk = context.machine().disk();
    try (Entry source = disk.follow(want.source()).orElse(null)) {
      if (source == null) {
        throw new Failure(want.source() + " has just gone; try again");
      }
      Optional<String> writer = disk.beingWritten(source);
      if (writer.isPresent()) {
        return Finding.waiting(writer.get());
      }
      try {
        return compare(want, source, context);
      } catch (Failure failure) {
        // A writer that began meanwhile makes the archive look damaged.
        return disk.beingWritten(source).map(Finding::waiting).orElseThrow(() -> failure);
      }
    }
  }

  private Finding compare(ArchiveSpec want, Entry file, Context context)
      throws IOException, InterruptedException {
    Disk disk = context.machine().disk();
    Path folder = want.folder();
    String version = file.status().version();
    Access owners = want.ownership().resolve(context.machine().accounts());
    ArchiveReader source = verifiedReader(want, file);
    String unpackKey = want.unpackKey(source.checksum());
    UnpackManifest last = UnpackManifest.read(context, folder);
    boolean repair = last.unpackKey().equals(unpackKey);
    List<UnpackedEntry> items = repair ? last.items() : ArchiveScanner.of(want, source);
    FolderComparison comparison =
        FolderComparison.of(folder, items, last, owners, checksums, context);
    // Even if all entries are in place, a new source needs its manifest. Without that, the next
    // source could not remove the stale ones.
    if (comparison.found().isEmpty() && repair) {
      return Finding.inOrder();
    }
    Set<String> created = new HashSet<>(last.createdFolders());
    comparison.toWrite().stream()
        .filter(it -> it.isFolder() && comparison.isMissing(it))
        .forEach(it -> created.add(it.name()));
    Action unpack =
        () -> {
          try (TargetFolder target = new TargetFolder(folder, disk)) {
            for (UnpackedEntry item : comparison.stale()) {
              target.remove(item.name());
            }
            // Written after the removals and before the unpacking, so that after a crash the
            // manifest covers every entry on disk.
            new UnpackManifest(unpackKey, items, created).write(context, folder);
            new ArchiveUnpacker(target, owners).write(comparison.toWrite(), source);
          } catch (Failure failure) {
            // Each member is verified, so a source that has changed since the check fails here.
            Optional<Status> now = DiskEntries.statusOf(disk.follow(want.source()));
            throw now.map(Status::version).equals(Optional.of(version))
                ? failure
                : failure.checkAgain();
          }
        };
    boolean fresh =
        !repair
            && last.items().isEmpty()
            && !comparison.found().isEmpty()
            && comparison.found().values().stream().allMatch(it -> it.status().isEmpty());
    Change change =
        Finding.change(fresh ? Verb.CREATE : Verb.UPDATE, comparison.diffs(), unpack)
            .withFingerprint(unpackKey + comparison.fingerprint());
    return ArchiveUndo.withPriorState(change, folder, comparison, repair, context);
  }

  private static Optional<String> obstacle(ArchiveSpec want, Context context) throws IOException {
    if (!context.knowsWholeGraph()) {
      return Optional.of(
          "a kind is missing, so it is unknown which entries other resources manage");
    }
    if (changesEarlierInPlan(want.source(), context)) {
      return Optional.of("its source would change first");
    }
    Disk disk = context.machine().disk();
    Path parent = Objects.requireNonNull(want.folder().getParent());
    try (Entry source = disk.follow(want.source()).orElse(null);
        Entry above = disk.follow(parent).orElse(null)) {
      if (source == null) {
        return Optional.of("the source " + want.source() + " does not exist; download it first");
      }
      if (!(above instanceof Folder) && !changesEarlierInPlan(parent, context)) {
        return Optional.of("the folder " + parent + " does not exist; create it first");
      }
    }
    return want.ownership().missingAccount(context.machine().accounts());
  }

  private static boolean changesEarlierInPlan(Path path, Context context) {
    return context.planning().filter(plan -> plan.changes(Uid.path(path))).isPresent();
  }

  private ArchiveReader verifiedReader(ArchiveSpec want, Entry file) throws IOException {
    CopySources.requireNotPlanted(file);
    Checksum found =
        checksums.of(file, want.checksum().map(Checksum::newDigest).orElseGet(Sha256::newDigest));
    want.checksum().orElse(found).require(found, want.source().toString());
    return new ArchiveReader(want.source(), found);
  }

  @Override
  public Finding undo(ArchiveSpec want, Past past, Context context) throws IOException {
    return context.declares(want.unpackedUid())
        ? Finding.inOrder()
        : new ArchiveUndo(past, context, checksums).check();
  }

  @Override
  public void watch(ArchiveSpec want, Watches watches) throws IOException {
    watches.path(want.source(), PathWatches.Scope.INPUT);
    // The dot makes the watch follow a link at the end of the path.
    watches.path(want.folder().resolve("."), PathWatches.Scope.TREE);
  }

  /** It shares its folder, which a file resource or another archive may manage too. */
  @Override
  public Uids uids(ArchiveSpec want) {
    Uids uids = Uids.NONE.touches(Uid.path(want.path())).touches(want.unpackedUid());
    return want.ownership()
        .addNeeds(uids.rechecked(Recheck.AFTER_OTHER_KINDS).needs(Uid.path(want.source())));
  }

  /** What is managed inside the folder comes after it has been unpacked. */
  @Override
  public Map<ArchiveSpec, Footprint> survey(List<ArchiveSpec> wants, Machine machine) {
    Map<ArchiveSpec, Footprint> footprints = new HashMap<>();
    for (ArchiveSpec want : wants) {
      footprints.put(want, new Footprint(List.of(Uid.path(want.path())), List.of()));
    }
    return footprints;
  }

  @Override
  public void validate(ArchiveSpec want, Objections objections) {
    if (want.folder().getParent() == null) {
      objections.reject("path", "path cannot be /, since all below it is watched; name a folder");
    }
  }
}
