package dev.tend.resource.file.record;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.spec.FileMode;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a change replaces and leaves, by {@link RecordedAspect}, with backups of the files
 * that it destroys. For a resource that is not undoable it reads no content, and of a tree it
 * records only what is lost.
 */
public final class PriorStateRecorder {
  private final Path top;
  private final Disk disk;
  private final boolean undoable;
  private final Map<String, String> prior = new LinkedHashMap<>();
  private final Map<String, List<String>> left = new LinkedHashMap<>();
  private final List<Backup> backups = new ArrayList<>();

  public PriorStateRecorder(FileSpec want, Context context) {
    top = want.location();
    disk = context.machine().disk();
    undoable = context.isUndoable();
  }

  /** The entry is made or replaced, or removed if the desired entry is null. */
  public void recordReplacement(
      String relative, @Nullable Entry found, @Nullable DesiredEntry desired) throws IOException {
    if (found == null && skips(relative)) {
      return;
    }
    String key = RecordedAspect.CONTENT.key(relative);
    prior.putIfAbsent(key, EntrySignature.withSize(found));
    if (undoable) {
      String made = desired == null ? EntrySignature.ABSENT : EntrySignature.withDigest(desired);
      String old =
          left.containsKey(key) ? left.get(key).getLast() : EntrySignature.withDigest(found);
      left.put(key, List.of(made, old));
    }
    if (found == null) {
      return;
    }
    Status status = found.status();
    recordType(relative, found);
    prior.putIfAbsent(
        RecordedAspect.ATTRIBUTES.key(relative),
        StoredExtendedAttributes.textOf(found.extendedAttributes()));
    boolean alike = desired != null && desired.type() == status.type();
    for (AccessAttribute attribute : AccessAttribute.values()) {
      prior.putIfAbsent(attribute.aspect.key(relative), attribute.text(attribute.of(status)));
      if (!alike) {
        recordLeft(attribute.aspect.key(relative), List.of(RecordedAspect.ANY));
      }
    }
    if (desired != null && alike) {
      recordAccessChange(relative, found, desired.accessWhenReplacing(found));
    }
    if (status.type() == Status.Type.FILE) {
      backups.add(new Backup(key, status.size(), () -> openForBackup(relative, status)));
    }
  }

  public void recordAccessChange(String relative, Entry found, Access access) throws IOException {
    if (access.isEmpty() || skips(relative)) {
      return;
    }
    Status status = found.status();
    recordType(relative, found);
    for (AccessAttribute attribute : AccessAttribute.values()) {
      long now = attribute.of(status);
      long next = attribute.of(access).orElse(now);
      if (next != now) {
        prior.putIfAbsent(attribute.aspect.key(relative), attribute.text(now));
        recordLeft(
            attribute.aspect.key(relative), List.of(attribute.text(next), attribute.text(now)));
      }
    }
    if (undoable && (access.owner().isPresent() || access.group().isPresent())) {
      recordCapabilities(relative, found);
    }
    if (isSetId(status)) {
      // A change of owner clears those bits.
      prior.putIfAbsent(RecordedAspect.MODE.key(relative), FileOwnership.octal(status.mode()));
      recordLeft(RecordedAspect.MODE.key(relative), List.of(RecordedAspect.ANY));
    }
  }

  /** Records how many of the folders above the top are yet to be made. */
  public void recordMissingParents() throws Failure {
    int missing = 0;
    Path at = top.getParent();
    while (at != null && DiskEntries.statusOf(disk.find(at)).isEmpty()) {
      at = at.getParent();
      missing++;
    }
    if (missing > 0) {
      prior.put(RecordedAspect.PARENTS.key(""), String.valueOf(missing));
    }
  }

  /**
   * Adds all that was recorded to the change.
   *
   * @param withParts whether the ledger takes the entries below the top even from a repair of
   *     drift, since a tree gains entries over time
   */
  public Change attachTo(Change change, boolean withParts) {
    Map<String, String> whole = new LinkedHashMap<>();
    Map<String, String> parts = new LinkedHashMap<>();
    prior.forEach((key, was) -> (withParts && key.contains(":") ? parts : whole).put(key, was));
    return change
        .withPrior(Value.Mapping.of(whole))
        .withPriorOfParts(Value.Mapping.of(parts))
        .withLeft(Value.Mapping.of(left))
        .withBackups(backups);
  }

  private boolean skips(String relative) {
    if (undoable || relative.isEmpty()) {
      return false;
    }
    prior.put(RecordedAspect.PARTIAL.key(""), "true");
    return true;
  }

  private void recordType(String relative, Entry found) throws IOException {
    prior.putIfAbsent(
        RecordedAspect.TYPE.key(relative), EntrySignature.ofType(found.status().type()));
    if (undoable && isSetId(found.status())) {
      prior.putIfAbsent(RecordedAspect.PROGRAM.key(relative), EntrySignature.withDigest(found));
    }
  }

  private void recordCapabilities(String relative, Entry found) throws IOException {
    Map<String, Bytes> attributes = found.extendedAttributes();
    if (attributes.containsKey(StoredExtendedAttributes.CAPABILITY)) {
      prior.putIfAbsent(
          RecordedAspect.ATTRIBUTES.key(relative), StoredExtendedAttributes.textOf(attributes));
      prior.putIfAbsent(RecordedAspect.PROGRAM.key(relative), EntrySignature.withDigest(found));
    }
  }

  private static boolean isSetId(Status status) {
    return status.type() == Status.Type.FILE && (status.mode() & FileMode.SET_ID) != 0;
  }

  private void recordLeft(String key, List<String> values) {
    if (undoable) {
      left.put(key, values);
    }
  }

  /**
   * An undo gives the backup the mode and owners that the check saw, so the file must still have
   * those.
   */
  private InputStream openForBackup(String relative, Status seen) throws Failure {
    try (Entry file = DiskEntries.findBelow(disk.find(top), relative).orElse(null)) {
      if (file == null
          || file.status().type() != Status.Type.FILE
          || file.status().mode() != seen.mode()
          || file.status().owner() != seen.owner()
          || file.status().group() != seen.group()) {
        throw new Failure((top + "/" + relative).replaceFirst("/$", "") + " has just changed");
      }
      return file.read();
    }
  }
}
