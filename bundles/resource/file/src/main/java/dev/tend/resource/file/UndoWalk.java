package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.resource.file.TreeOperations.Location;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.DesiredPermissions;
import dev.tend.resource.file.entry.EntryTypeNames;
import dev.tend.resource.file.entry.SecretContentGuard;
import dev.tend.resource.file.record.AccessAttribute;
import dev.tend.resource.file.record.EntrySignature;
import dev.tend.resource.file.record.RecordedAspect;
import dev.tend.resource.file.record.RecordedPriorState;
import dev.tend.resource.file.record.StoredExtendedAttributes;
import dev.tend.resource.file.spec.FileMode;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Walks over what a resource has changed, and asks for the operations that put it back. The check
 * and the action take the same walk. Like a {@link TreeWalk}, it follows no link and enters no
 * mount.
 */
final class UndoWalk {
  private final FileSpec want;
  private final Context context;
  private final RecordedPriorState past;
  private final TreeOperations operations;
  private final List<String> spared = new ArrayList<>();

  UndoWalk(FileSpec want, Context context, RecordedPriorState past, TreeOperations operations) {
    this.want = want;
    this.context = context;
    this.past = past;
    this.operations = operations;
  }

  /** The reason for each entry that is left as it is. */
  List<String> spared() {
    return spared;
  }

  /**
   * Undoes the top entry, then removes the folders that were made above it. Returns whether the top
   * entry has gone.
   */
  boolean run() throws IOException, InterruptedException {
    Path path = want.location();
    boolean topHasGone = undoAtPath(path, "");
    boolean gone = topHasGone;
    int parents =
        Integer.parseInt(Objects.requireNonNullElse(past.prior(RecordedAspect.PARENTS, ""), "0"));
    for (int level = 1; gone && level <= parents; level++) {
      path = Objects.requireNonNull(path.getParent());
      gone = !context.declares(Uid.path(path)) && undoAtPath(path, "../".repeat(level));
    }
    if (past.prior(RecordedAspect.PARTIAL, "") != null && !gone) {
      spare("", "may hold changes from before on_remove was undo, which were not recorded");
    }
    return topHasGone;
  }

  private boolean undoAtPath(Path path, String relative) throws IOException, InterruptedException {
    Path above = Objects.requireNonNullElse(path.getParent(), path);
    try (Entry parent = context.machine().disk().follow(above).orElse(null)) {
      if (!(parent instanceof Folder folder)) {
        if (relative.isEmpty()) {
          spareWithoutFolder("");
        }
        return true;
      }
      if (path.equals(above)) {
        undoInPlace(new Location(null, "", ""), folder);
        return false;
      }
      Location location = new Location(folder, path.getFileName().toString(), relative);
      try (Entry found = folder.find(location.name()).orElse(null)) {
        boolean gone =
            relative.isEmpty() ? undoEntry(location, found) : removeParent(location, found);
        operations.commitDrafts();
        operations.sync(folder);
        return gone;
      } finally {
        operations.discardDrafts();
      }
    }
  }

  private boolean removeParent(Location location, @Nullable Entry found)
      throws IOException, InterruptedException {
    if (!(found instanceof Folder folder)) {
      return found == null;
    }
    int depth = want.location().getNameCount() - location.relative().length() / "../".length();
    if (!isEmptied(folder, Set.of(want.location().getName(depth).toString()))) {
      return false;
    }
    operations.remove(location, folder);
    return true;
  }

  /** Reports what cannot be put back because the entry's folder has gone. */
  private void spareWithoutFolder(String relative) {
    String was = past.prior(RecordedAspect.CONTENT, relative);
    if (was != null && !was.equals(EntrySignature.ABSENT)) {
      spare(relative, "cannot be put back, because its folder has gone");
    } else {
      past.namesIn(relative).forEach(name -> spareWithoutFolder(join(relative, name)));
    }
  }

  /** Returns whether the entry is absent afterwards. */
  private boolean undoEntry(Location location, @Nullable Entry found)
      throws IOException, InterruptedException {
    String relative = location.relative();
    String was = past.prior(RecordedAspect.CONTENT, relative);
    Optional<String> draft =
        was == null || location.folder() == null
            ? Optional.empty()
            : location.folder().abandonedDraft(location.name());
    if (draft.isPresent()) {
      operations.removeAbandonedDraft(location, draft.get());
    }
    if (was == null || was.equals(EntrySignature.ABSENT)) {
      if (found == null) {
        spareWithoutFolder(relative);
        return true;
      } else if (was == null) {
        undoInPlace(location, found);
      } else if (mayRemove(location, found)) {
        operations.remove(location, found);
        return true;
      }
      return false;
    }
    DesiredEntry desired = past.formerEntry(relative, was);
    if (desired == null) {
      boolean file = was.startsWith(EntrySignature.FILE);
      String special = "was a " + was + ", which Tend cannot make";
      spare(relative, file ? "cannot be put back without a backup" : special);
      return found == null;
    }
    if (found != null && desired.isMetBy(found)) {
      undoInPlace(location, found);
    } else if (found == null && wasOnlyRewritten(relative, desired)) {
      spare(relative, "was deleted after Tend changed it");
      return true;
    } else if (found == null || mayRemove(location, found)) {
      restore(location, found, desired);
    }
    return false;
  }

  /**
   * Whether Tend never removed the entry. A change of type does, and Tend may have been killed
   * before it made the new one.
   */
  private boolean wasOnlyRewritten(String relative, DesiredEntry desired) {
    List<String> left = past.left(RecordedAspect.CONTENT, relative);
    return !left.isEmpty()
        && left.stream().allMatch(state -> state.startsWith(EntrySignature.ofType(desired.type())));
  }

  private void restore(Location location, @Nullable Entry found, DesiredEntry desired)
      throws IOException, InterruptedException {
    boolean folder = desired.type() == Status.Type.FOLDER;
    boolean inTheWay = folder || found instanceof Folder;
    if (found != null && inTheWay) {
      operations.remove(location, found);
    }
    if (folder) {
      Access access = past.access(location.relative());
      // Until its ACL is back, the group bits would open it to the whole group.
      try (Folder made = operations.makeFolder(location, access.withMode(0700))) {
        var _ = undoChildren(made, location.relative());
        if (made != null) {
          Map<String, Bytes> attributes = past.attributes(location.relative());
          if (attributes != null) {
            operations.setExtendedAttributes(location, made, attributes);
          }
          operations.setAccess(location, made, access);
        }
      }
    } else if (found != null && found.status().type() == desired.type()) {
      DesiredPermissions permissions =
          DesiredPermissions.of(accessToRestore(location.relative(), found));
      operations.write(location, desired.withPermissions(permissions), found);
    } else {
      operations.write(location, desired, inTheWay ? null : found);
    }
  }

  /** For an entry that stays: puts back its access and, for a folder, what it holds. */
  private void undoInPlace(Location location, Entry found)
      throws IOException, InterruptedException {
    String relative = location.relative();
    Status status = found.status();
    String type = past.prior(RecordedAspect.TYPE, relative);
    if (type != null && !type.equals(EntrySignature.ofType(status.type()))) {
      spare(relative, "has been replaced by a " + EntryTypeNames.of(status.type()));
      return;
    }
    if (found instanceof Folder folder) {
      var _ = undoChildren(folder, relative);
    }
    Access access = accessToRestore(relative, found);
    if (relative.isEmpty()
        && SecretContentGuard.undoWouldExposeSecret(access, found, want, context)) {
      spare(relative, "holds a secret, so it does not get its wider mode back");
      return;
    }
    int setId = status.type() == Status.Type.FILE ? access.mode().orElse(0) & FileMode.SET_ID : 0;
    Access lacking = DesiredPermissions.of(access).missingFrom(found);
    if (setId != 0 && !lacking.isEmpty()) {
      // Its present owner may have written to it, so its owner is put back before its content is
      // compared.
      Access plain = access.withMode(access.mode().getAsInt() & ~setId);
      if (!DesiredPermissions.of(plain).missingFrom(found).isEmpty()) {
        operations.setAccess(location, found, plain);
      }
      if (!hasFormerContent(relative, found)) {
        spare(relative, "may have other content now, so it does not get its set-id bits back");
        return;
      }
    }
    if (!lacking.isEmpty()) {
      operations.setAccess(location, found, lacking);
    }
    if (lacking.owner().isPresent() || lacking.group().isPresent()) {
      restoreCapabilities(location, found, lacking.mode().orElse(status.mode()));
    }
  }

  /**
   * Puts back the capabilities that a change of owner has cleared, if the content is still the
   * same.
   */
  private void restoreCapabilities(Location location, Entry found, int mode)
      throws IOException, InterruptedException {
    Map<String, Bytes> former = past.attributes(location.relative());
    Bytes capabilities = former == null ? null : former.get(StoredExtendedAttributes.CAPABILITY);
    if (capabilities != null && hasFormerContent(location.relative(), found)) {
      Map<String, Bytes> attributes = new TreeMap<>(found.extendedAttributes());
      attributes.put(StoredExtendedAttributes.CAPABILITY, capabilities);
      operations.setExtendedAttributes(location, found, attributes);
      operations.setAccess(location, found, Access.KEEP.withMode(mode));
    }
  }

  private boolean hasFormerContent(String relative, Entry program) throws IOException {
    return EntrySignature.withDigest(program).equals(past.prior(RecordedAspect.PROGRAM, relative));
  }

  /** The former attributes, for those that Tend changed and nobody else has since. */
  private Access accessToRestore(String relative, Entry found) {
    Access access = Access.KEEP;
    for (AccessAttribute attribute : AccessAttribute.values()) {
      String was = past.prior(attribute.aspect, relative);
      String now = attribute.text(attribute.of(found.status()));
      List<String> left = past.left(attribute.aspect, relative);
      if (was == null || (left.isEmpty() && past.knowsWhatWasLeft())) {
        continue;
      }
      if (left.isEmpty()
          || was.equals(now)
          || left.contains(now)
          || left.contains(RecordedAspect.ANY)) {
        access = attribute.set(access, was);
      } else {
        spare(relative, "was given another " + attribute.aspect.key("") + " after Tend set it");
      }
    }
    return access;
  }

  /** Whether the entry is as Tend left it. For a folder, this first undoes what it holds. */
  private boolean mayRemove(Location location, Entry found)
      throws IOException, InterruptedException {
    String relative = location.relative();
    if (!past.left(RecordedAspect.CONTENT, relative).contains(EntrySignature.withDigest(found))
        && !isAsDeclared(relative, found)) {
      spare(relative, "is not as Tend left it");
      return false;
    }
    return !(found instanceof Folder folder) || isEmptied(folder, undoChildren(folder, relative));
  }

  private boolean isAsDeclared(String relative, Entry found) throws IOException {
    if (want.isAbsent()) {
      return false;
    } else if (want.source().isEmpty()) {
      DesiredEntry desired = DesiredEntry.of(want, null, DesiredPermissions.NONE);
      return relative.isEmpty()
          && EntrySignature.withDigest(desired).equals(EntrySignature.withDigest(found));
    }
    Optional<Entry> source = context.machine().disk().follow(want.source().get());
    try (Entry original = DiskEntries.findBelow(source, relative).orElse(null)) {
      return original != null
          && EntrySignature.withDigest(original).equals(EntrySignature.withDigest(found));
    }
  }

  /**
   * Whether nothing will be left in the folder. In a plan, the entries that earlier changes remove
   * are still there.
   */
  private boolean isEmptied(Folder folder, Set<String> gone) throws IOException {
    Planning plan = context.planning().orElse(null);
    for (String name : folder.names()) {
      if (!gone.contains(name)
          && (plan == null || !plan.changes(uid(folder.path() + "/" + name)))) {
        spared.add(folder.path() + " holds " + name + ", so it stays");
        return false;
      }
    }
    return true;
  }

  /**
   * Returns the names that are absent afterwards. In a preview, a folder that is yet to be made is
   * null.
   */
  private Set<String> undoChildren(@Nullable Folder folder, String relative)
      throws IOException, InterruptedException {
    Set<String> gone = new HashSet<>();
    operations.commitDrafts();
    try {
      for (String name : past.namesIn(relative)) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        Location location = new Location(folder, name, join(relative, name));
        try (Entry found = folder == null ? null : folder.find(name).orElse(null)) {
          if (folder != null
              && found != null
              && found.status().mount() != folder.status().mount()) {
            spare(location.relative(), "is a mount point now");
          } else if (context.declares(uid(want.location() + "/" + location.relative()))) {
            spare(location.relative(), "belongs to another resource now");
          } else if (undoEntry(location, found)) {
            gone.add(name);
          }
        }
      }
      operations.commitDrafts();
    } finally {
      operations.discardDrafts();
    }
    return gone;
  }

  private Uid uid(String path) {
    return new Uid(Uid.path(want.location()).scheme(), path);
  }

  private static String join(String relative, String name) {
    return relative.isEmpty() ? name : relative + "/" + name;
  }

  private void spare(String relative, String why) {
    spared.add(want.location() + (relative.isEmpty() ? "" : "/" + relative) + " " + why);
  }
}
