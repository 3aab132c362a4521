package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.DesiredPermissions;
import dev.tend.resource.file.record.PriorStateRecorder;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what a walk would do to a tree, and names the first few entries of each sort. */
class TreePreview implements TreeOperations {
  private static final int MOST_NAMES = 10;

  private static final class Tally {
    final List<String> names = new ArrayList<>();
    long count;
  }

  private final Map<String, Tally> tallies = new LinkedHashMap<>();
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
      addToFingerprint(StartingState.fingerprint(desired.source().status()));
    }
  }

  @Override
  public void postpone(String reason) {
    postponed = postponed.or(() -> Optional.of(reason));
  }

  /** Why the first of the files that must wait does. */
  Optional<String> postponed() {
    return postponed;
  }

  @Override
  public @Nullable Folder makeFolder(Location location, Access access) throws IOException {
    recorder.recordReplacement(
        location.relative(),
        null,
        new DesiredEntry(Status.Type.FOLDER, null, null, "", DesiredPermissions.NONE));
    count("create", location, null);
    return null;
  }

  @Override
  public void setAccess(Location location, Entry found, Access access) throws IOException {
    recorder.recordAccessChange(location.relative(), found, access);
    Status status = found.status();
    if (access.mode().orElse(status.mode()) != status.mode()) {
      count("set mode", location, found);
    }
    if (access.owner().orElse(status.owner()) != status.owner()) {
      count("set owner", location, found);
    }
    if (access.group().orElse(status.group()) != status.group()) {
      count("set group", location, found);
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

  @Override
  public void commitDrafts() {}

  @Override
  public void discardDrafts() {}

  @Override
  public void sync(Folder top) {}

  private void count(String step, Location location, @Nullable Entry found) {
    if (!location.relative().isEmpty()) {
      Tally tally = tallies.computeIfAbsent(step, _ -> new Tally());
      if (tally.count++ < MOST_NAMES) {
        tally.names.add(location.relative());
      }
    }
    addToFingerprint(step);
    addToFingerprint(location.relative());
    addToFingerprint(found == null ? "" : StartingState.fingerprint(found.status()));
  }

  private void addToFingerprint(String text) {
    digest().update((text + "\0").getBytes(UTF_8));
  }

  private MessageDigest digest() {
    if (digest == null) {
      digest = Sha256.newDigest();
    }
    return digest;
  }

  boolean removes() {
    return removes;
  }

  boolean isEmpty() {
    return digest == null;
  }

  /** Ends the survey. */
  String fingerprint() {
    return Sha256.hex(digest());
  }

  void addDiffs(List<Diff> diffs) {
    tallies.forEach((step, tally) -> {
      String names = String.join(", ", tally.names) + (tally.count > MOST_NAMES ? ", ..." : "");
      String text = tally.count == 1 ? names : tally.count + " entries: " + names;
      diffs.add(Diff.of(step, Optional.empty(), text));
    });
  }
}
