package dev.tend.resource.file;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.CopySources;
import dev.tend.resource.file.TreeOperations.Location;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.DesiredPermissions;
import dev.tend.resource.file.entry.PreconditionException;
import dev.tend.resource.file.entry.ReplacementRules;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a folder holds with what it should hold, for a mirror, a purge or a recursive mode.
 * The check and the action take the same walk, which follows no link, enters no mount and skips
 * whatever another resource declares.
 */
final class TreeWalk {
  /** Each level holds descriptors, and any user can nest folders without end. */
  private static final int MAX_DEPTH = 256;

  /** What happens to entries that no source has. */
  private enum StrayPolicy {
    STAY,
    FILES_GO,
    ALL_GO
  }

  private final FileSpec want;
  private final Context context;
  private final TreeOperations operations;
  private final DesiredPermissions permissions;
  private final boolean recursive;
  private final StrayPolicy strays;
  private final Uid top;
  private final Map<Uid, Status> inSource = new HashMap<>();
  private String lastObstacle = "";
  private boolean removalIsHeld;

  private TreeWalk(
      FileSpec want,
      Context context,
      TreeOperations operations,
      DesiredPermissions permissions,
      boolean recursive,
      StrayPolicy strays) {
    this.want = want;
    this.context = context;
    this.operations = operations;
    this.permissions = permissions;
    this.recursive = recursive;
    this.strays = strays;
    this.top = Uid.path(want.location());
  }

  static TreeWalk managing(
      FileSpec want, DesiredPermissions permissions, Context context, TreeOperations operations) {
    StrayPolicy strays = StrayPolicy.STAY;
    if ((want.mirrorsSource() && want.recurse()) || (want.purge() && want.force())) {
      strays = StrayPolicy.ALL_GO;
    } else if (want.purge()) {
      strays = StrayPolicy.FILES_GO;
    }
    return new TreeWalk(want, context, operations, permissions, want.recurse(), strays);
  }

  /** Removes all that the folder holds, or says why that cannot be. */
  static void empty(Folder folder, FileSpec want, Context context, TreeOperations operations)
      throws IOException, InterruptedException {
    var _ = emptying(want, context, operations).requireEmptied(folder, "", 0);
  }

  private static TreeWalk emptying(FileSpec want, Context context, TreeOperations operations) {
    return new TreeWalk(
        want, context, operations, DesiredPermissions.NONE, true, StrayPolicy.ALL_GO);
  }

  /** The folder is null if it is yet to be made, and the source if none is declared. */
  void compare(@Nullable Folder folder, @Nullable Folder source)
      throws IOException, InterruptedException {
    if (source != null && !context.knowsWholeGraph()) {
      // Every entry would count as declared, and be passed over.
      throw new PreconditionException(
          "cannot copy a folder while a kind is missing; install that kind");
    }
    String path = folder == null ? top.key() : folder.path();
    if (source != null && (isWithin(path, source.path()) || isWithin(source.path(), path))) {
      throw new Failure("the source " + source.path() + " overlaps " + path + "; keep them apart")
          .untouched();
    }
    visit(folder, source, "", 0);
    if (source != null && strays != StrayPolicy.STAY) {
      context.sourceHolds(inSource);
    }
  }

  private static boolean isWithin(String inner, String outer) {
    return outer.equals("/") || (inner + "/").startsWith(outer + "/");
  }

  /** Fails if an entry must stay. Returns false if the removal of one is held. */
  private boolean requireEmptied(Folder folder, String prefix, int depth)
      throws IOException, InterruptedException {
    if (visit(folder, null, prefix, depth) && !lastObstacle.isEmpty()) {
      throw new PreconditionException(
          "will not remove " + folder.path() + ": it holds " + lastObstacle);
    }
    return !removalIsHeld;
  }

  /** Returns whether anything stays in the folder. */
  private boolean visit(@Nullable Folder folder, @Nullable Folder source, String prefix, int depth)
      throws IOException, InterruptedException {
    if (depth > MAX_DEPTH) {
      throw new PreconditionException(
          top.key() + " holds folders over " + MAX_DEPTH + " deep; flatten them");
    }
    operations.commitDrafts();
    SortedSet<String> names = new TreeSet<>();
    if (folder != null) {
      names.addAll(folder.names());
    }
    if (source != null) {
      names.addAll(source.names());
    }
    boolean stays = false;
    try {
      for (String name : names) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        stays |= visitEntry(new Location(folder, name, prefix + name), source, depth);
      }
      operations.commitDrafts();
    } finally {
      operations.discardDrafts();
    }
    return stays;
  }

  private boolean visitEntry(Location location, @Nullable Folder source, int depth)
      throws IOException, InterruptedException {
    Folder folder = location.folder();
    if (isDeclared(location)) {
      noteInUse(location);
      return true;
    }
    try (Entry found = folder == null ? null : folder.find(location.name()).orElse(null);
        Entry sourceEntry = source == null ? null : source.find(location.name()).orElse(null)) {
      if (folder != null && found != null && found.status().mount() != folder.status().mount()) {
        lastObstacle = "the mount point " + location.relative() + "; unmount that first";
        return true;
      }
      if (sourceEntry == null) {
        return found != null && visitStray(location, found, depth);
      }
      if (strays != StrayPolicy.STAY) {
        inSource.put(uidOf(location), sourceEntry.status());
      }
      if (recursive || !(sourceEntry instanceof Folder || found instanceof Folder)) {
        mirror(location, DesiredEntry.copyOf(sourceEntry, permissions), found, depth);
      }
      return true;
    }
  }

  private void noteInUse(Location location) {
    lastObstacle = location.relative() + ", which the graph or Tend itself uses; remove that first";
  }

  private Uid uidOf(Location location) {
    return new Uid(top.scheme(), top.key() + "/" + location.relative());
  }

  private boolean mayDelete(Location location) {
    Deletion when = context.whenToDelete(uidOf(location));
    removalIsHeld |= when == Deletion.LATER;
    if (when == Deletion.NEVER) {
      noteInUse(location);
    }
    return when == Deletion.NOW;
  }

  /**
   * Whether a resource declares it, by the path as the graph writes it or with its links resolved.
   */
  private boolean isDeclared(Location location) {
    Folder folder = location.folder();
    return context.declares(uidOf(location))
        || (folder != null
            && context.declares(new Uid(top.scheme(), folder.path() + "/" + location.name())));
  }

  private boolean visitStray(Location location, Entry found, int depth)
      throws IOException, InterruptedException {
    if (strays == StrayPolicy.STAY && !want.adopt()) {
      return true;
    }
    if (found instanceof Folder folder) {
      if (!recursive) {
        return true;
      }
      boolean holds = visit(folder, null, location.relative() + "/", depth + 1);
      if (holds || strays != StrayPolicy.ALL_GO) {
        if (want.adopt()) {
          DesiredPermissions forFolder = permissions.forType(Status.Type.FOLDER);
          adjust(location, found, want.mirrorsSource() ? permissions.withMode(null) : forFolder);
        }
        return true;
      }
    } else if (strays == StrayPolicy.STAY) {
      if (recursive) {
        adjust(location, found, permissions);
      }
      return true;
    }
    if (!mayDelete(location)) {
      return true;
    }
    operations.remove(location, found);
    return false;
  }

  private void mirror(Location location, DesiredEntry desired, @Nullable Entry found, int depth)
      throws IOException, InterruptedException {
    boolean alike = found != null && found.status().type() == desired.type();
    if (found != null
        && (!want.replace()
            || ReplacementRules.keepsOtherType(want, desired, found)
            || desired.isMetBy(found))) {
      if (alike) {
        adjust(location, found, desired.permissions());
      } else if (ReplacementRules.keepsOtherType(want, desired, found)) {
        adjust(location, found, permissions.forType(found.status().type()));
      }
      if (found instanceof Folder folder && desired.source() instanceof Folder source) {
        visit(folder, source, location.relative() + "/", depth + 1);
      }
      return;
    }
    if (skipsWhileWritten(desired)) {
      return;
    }
    if (found != null && !want.mirror()) {
      ReplacementRules.requireReplaceable(want, desired, found);
    }
    if (found instanceof Folder folder
        && !emptying(want, context, operations)
            .requireEmptied(folder, location.relative() + "/", depth + 1)) {
      return;
    }
    boolean inTheWay = found instanceof Folder || desired.type() == Status.Type.FOLDER;
    if (found != null && inTheWay) {
      operations.remove(location, found);
    }
    if (desired.source() instanceof Folder source) {
      copyFolder(location, source, desired.accessWhenReplacing(null), depth);
    } else {
      operations.write(location, desired, inTheWay ? null : found);
    }
  }

  /** Whether the source file is being written. If so, it is skipped and the walk goes on. */
  private boolean skipsWhileWritten(DesiredEntry desired) throws Failure {
    Optional<String> writer = desired.sourceBeingWritten(context.machine().disk());
    if (writer.isPresent() && !CopySources.isSwapFile(Objects.requireNonNull(desired.source()))) {
      operations.postpone(writer.get());
    }
    return writer.isPresent();
  }

  private void copyFolder(Location location, Folder source, Access access, int depth)
      throws IOException, InterruptedException {
    try (Folder made = operations.makeFolder(location, access)) {
      visit(made, source, location.relative() + "/", depth + 1);
      if (made != null) {
        operations.setAccess(location, made, access);
      }
    }
  }

  private void adjust(Location location, Entry found, DesiredPermissions wanted)
      throws IOException, InterruptedException {
    Access access = wanted.missingFrom(found);
    if (!access.isEmpty()) {
      operations.setAccess(location, found, access);
    }
  }
}
