package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what a walk would do to a tree, and names the first few entries of each sort. */
class Survey implements Steps {
  private static final int MOST_NAMES = 10;

  private static final class Tally {
    final List<String> names = new ArrayList<>();
    long count;
  }

  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private final Trail trail;
  private Optional<String> postponed = Optional.empty();
  private @Nullable MessageDigest digest;
  private boolean removes;

  Survey(Trail trail) {
    this.trail = trail;
  }

  @Override
  public void write(Spot spot, Goal goal, @Nullable Entry old) throws IOException {
    trail.replace(spot.relative(), old, goal);
    count(old == null ? "create" : "replace", spot, old);
    if (goal.source() != null) {
      record(Before.fingerprint(goal.source().status()));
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
  public @Nullable Folder makeFolder(Spot spot, Access access) throws IOException {
    trail.replace(spot.relative(), null, new Goal(Status.Type.FOLDER, null, null, "", Rights.NONE));
    count("create", spot, null);
    return null;
  }

  @Override
  public void adjust(Spot spot, Entry found, Access access) throws IOException {
    trail.adjust(spot.relative(), found, access);
    Status status = found.status();
    if (access.mode().orElse(status.mode()) != status.mode()) {
      count("set mode", spot, found);
    }
    if (access.owner().orElse(status.owner()) != status.owner()) {
      count("set owner", spot, found);
    }
    if (access.group().orElse(status.group()) != status.group()) {
      count("set group", spot, found);
    }
  }

  @Override
  public void setAttributes(Spot spot, Entry found, Map<String, Bytes> attributes) {
    count("set attributes", spot, found);
  }

  @Override
  public void remove(Spot spot, Entry found) throws IOException {
    trail.replace(spot.relative(), found, null);
    count("remove", spot, found);
    removes = true;
  }

  @Override
  public void removeDraft(Spot spot, String draft) {
    count("remove", new Spot(spot.folder(), draft, draft), null);
  }

  @Override
  public void leave() {}

  @Override
  public void abandon() {}

  @Override
  public void finish(Folder top) {}

  private void count(String step, Spot spot, @Nullable Entry found) {
    if (!spot.relative().isEmpty()) {
      Tally tally = tallies.computeIfAbsent(step, _ -> new Tally());
      if (tally.count++ < MOST_NAMES) {
        tally.names.add(spot.relative());
      }
    }
    record(step);
    record(spot.relative());
    record(found == null ? "" : Before.fingerprint(found.status()));
  }

  private void record(String text) {
    digest().update((text + "\0").getBytes(UTF_8));
  }

  private MessageDigest digest() {
    if (digest == null) {
      digest = Substance.sha256();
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
    return HexFormat.of().formatHex(digest().digest());
  }

  void addDiffs(List<Diff> diffs) {
    tallies.forEach((step, tally) -> {
      String names = String.join(", ", tally.names) + (tally.count > MOST_NAMES ? ", ..." : "");
      String text = tally.count == 1 ? names : tally.count + " entries: " + names;
      diffs.add(Diff.of(step, Optional.empty(), text));
    });
  }
}
