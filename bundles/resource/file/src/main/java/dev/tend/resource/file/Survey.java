package dev.tend.resource.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what a walk would do to a tree, and names the first few entries of each sort. */
final class Survey implements Steps {
  private static final int MOST_NAMES = 10;

  private static final class Tally {
    final List<String> names = new ArrayList<>();
    long count;
  }

  private final Map<String, Tally> tallies = new LinkedHashMap<>();
  private @Nullable MessageDigest digest;

  @Override
  public void write(Spot spot, Goal goal, @Nullable Entry old) {
    count(old == null ? "create" : "replace", spot, old);
    if (goal.source() != null) {
      record(Before.fingerprint(goal.source().status()));
    }
  }

  @Override
  public @Nullable Folder makeFolder(Spot spot, Access access) {
    count("create", spot, null);
    return null;
  }

  @Override
  public void adjust(Spot spot, Entry found, Access access) {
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
  public void remove(Spot spot, Entry found) {
    count("remove", spot, found);
  }

  @Override
  public void leave() {}

  @Override
  public void abandon() {}

  private void count(String step, Spot spot, @Nullable Entry found) {
    Tally tally = tallies.computeIfAbsent(step, _ -> new Tally());
    if (tally.count++ < MOST_NAMES) {
      tally.names.add(spot.relative());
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
      try {
        digest = MessageDigest.getInstance("SHA-256");
      } catch (NoSuchAlgorithmException e) {
        throw new AssertionError("every Java runtime has SHA-256", e);
      }
    }
    return digest;
  }

  boolean isEmpty() {
    return tallies.isEmpty();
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
