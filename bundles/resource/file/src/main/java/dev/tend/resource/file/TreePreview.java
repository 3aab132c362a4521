package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.DesiredPermissions;
import dev.tend.resource.file.record.PriorStateRecorder;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what a walk would do to a tree, and names the first few entries for each operation. */
class TreePreview implements TreeOperations {
  private static final int MAX_NAMES = 10;

  private static final class AffectedEntries {
    final List<String> names = new ArrayList<>();
    long count;
  }

  private final Map<String, AffectedEntries> byOperation = new LinkedHashMap<>();
  private final PriorStateRecorder recorder;
  private Optional<String> postponed = Optional.empty();
  private @Nullable MessageDigest digest;
  private boolean removes;

  TreePreview(PriorStateRecorder recorder) {
    this.recorder = recorder;
  }

  @Override
  public void write(Location location, DesiredEntry desired, @Nullable Entry old)
      throws IOException {
    recorder.recordReplacement(location.relative(), old, desired);
    count(old == null ? "create" : "replace", location, old);
    if (desired.source() != null) {
      addToFingerprint(fingerprintOf(desired.source().status()));
    }
  }

  @Override
  public void postpone(String reason) {
    postponed = postponed.or(() -> Optional.of(reason));
  }

  /** Why the first file that cannot be copied yet must wait. */
  Optional<String> postponed() {
    return postponed;
  }

  @Override
  public @Nullable Folder makeFolder(Location location, Access access) throws IOException {
    DesiredEntry folder = DesiredEntry.ofType(Status.Type.FOLDER, DesiredPermissions.NONE);
    recorder.recordReplacement(location.relative(), null, folder);
    count("create", location, null);
    return null;
  }

  @Override
  public void setAccess(Location location, Entry found, Access access) throws IOException {
    recorder.recordAccessChange(location.relative(), found, access);
    for (Diff diff : FileOwnership.diffs(found.status(), access)) {
      count("set " + diff.field(), location, found);
    }
  }

  @Override
  public void setExtendedAttributes(Location location, Entry found, Map<String, Bytes> attributes) {
    count("set attributes", location, found);
  }

  @Override
  public void remove(Location location, Entry found) throws IOException {
    recorder.recordReplacement(location.relative(), found, null);
    count("remove", location, found);
    removes = true;
  }

  @Override
  public void removeAbandonedDraft(Location location, String draft) {
    count("remove", new Location(location.folder(), draft, draft), null);
  }

  private void count(String operation, Location location, @Nullable Entry found) {
    if (!location.relative().isEmpty()) {
      AffectedEntries entries = byOperation.computeIfAbsent(operation, _ -> new AffectedEntries());
      if (entries.count++ < MAX_NAMES) {
        entries.names.add(location.relative());
      }
    }
    addToFingerprint(operation);
    addToFingerprint(location.relative());
    addToFingerprint(found == null ? "" : fingerprintOf(found.status()));
  }

  private void addToFingerprint(String text) {
    if (digest == null) {
      digest = Sha256.newDigest();
    }
    digest.update((text + "\0").getBytes(UTF_8));
  }

  boolean removes() {
    return removes;
  }

  boolean isEmpty() {
    return digest == null;
  }

  /** A digest of all operations and of the entries that they affect. Call it once, unless empty. */
  String fingerprint() {
    return Sha256.hex(Objects.requireNonNull(digest));
  }

  /**
   * The change of an entry, together with these operations inside it. Its fingerprint covers the
   * state that it starts from, so that a saved plan notices when it is stale.
   */
  Change toChange(
      Change.Verb verb,
      List<Diff> diffs,
      Action action,
      @Nullable Entry found,
      @Nullable Entry source) {
    String fingerprint = found == null ? "absent" : fingerprintOf(found.status());
    if (source != null) {
      fingerprint += " from " + fingerprintOf(source.status());
    }
    if (!isEmpty()) {
      addDiffs(diffs);
      fingerprint += " holding " + fingerprint();
    }
    Change change = Finding.change(verb, diffs, action).withFingerprint(fingerprint);
    // A package manager may be unpacking into the folder.
    boolean removesFolder = verb == Change.Verb.REMOVE && found instanceof Folder;
    return removesFolder || removes ? change.waitingForPackages() : change;
  }

  /** A folder's version changes with every entry that comes or goes, even an unmanaged one. */
  private static String fingerprintOf(Status status) {
    String owners = status.owner() + ":" + status.group();
    return status.type() == Status.Type.FOLDER
        ? "folder " + FileOwnership.octal(status.mode()) + " " + owners
        : status.version();
  }

  void addDiffs(List<Diff> diffs) {
    byOperation.forEach((operation, entries) -> {
      String names = String.join(", ", entries.names) + (entries.count > MAX_NAMES ? ", ..." : "");
      String text = entries.count == 1 ? names : entries.count + " entries: " + names;
      diffs.add(Diff.of(operation, Optional.empty(), text));
    });
  }
}
