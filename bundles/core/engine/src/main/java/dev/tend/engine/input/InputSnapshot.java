package dev.tend.engine.input;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The inputs of one load, each as the load first found it. */
final class InputSnapshot {
  private static final String MISSING = "missing";

  /** A folder's version follows every name in it, and most of those are not inputs. */
  private static final String NOT_A_FILE = "not a file";

  /** A file that is copied is not {@code obeyed}, and is found by the rules for a source. */
  private record Seen(String version, boolean empty, boolean obeyed) {}

  private final InputFinder finder;
  private final Map<Path, Seen> previous;
  private final Map<Path, Seen> seen = new ConcurrentHashMap<>();
  private @Nullable String refusal;
  private @Nullable String obstacle;
  private @Nullable Path beingWritten;
  private boolean beingWrittenIsObeyed;

  InputSnapshot(InputFinder finder, @Nullable InputSnapshot accepted) {
    this.finder = finder;
    previous = accepted == null ? new ConcurrentHashMap<>() : accepted.seen;
  }

  /** A copy that does not keep the snapshot before it in memory, or the inputs that are missing. */
  synchronized InputSnapshot accepted() {
    InputSnapshot copy = new InputSnapshot(finder, null);
    for (Map.Entry<Path, Seen> input : seen.entrySet()) {
      if (!input.getValue().version.equals(MISSING)) {
        copy.seen.put(input.getKey(), input.getValue());
      }
    }
    return copy;
  }

  synchronized Set<Path> paths() {
    return Set.copyOf(seen.keySet());
  }

  /** Why the load does not count. */
  synchronized String obstacle() {
    return String.valueOf(obstacle);
  }

  void add(Path path) throws Failure {
    try (Entry entry = finder.find(path)) {
      note(path, entry, true);
    }
  }

  /** For an input that its GAPI reads without asking: {@link #requireTrusted} reports a failure. */
  synchronized void addOrRefuse(Path path) {
    try {
      add(path);
    } catch (Failure refused) {
      refusal = refusal == null ? refused.message() : refusal;
    }
  }

  synchronized void requireTrusted() throws InvalidGraphException {
    if (refusal != null) {
      throw new InvalidGraphException(Place.NOWHERE, refusal);
    }
  }

  /** Fails if the file is being written, or differs from what this load has already seen of it. */
  synchronized void note(Path path, @Nullable Entry entry, boolean obeyed) throws Failure {
    Seen first = seen.get(path);
    if (first == null) {
      first = new Seen(versionOf(entry), isEmptyFile(entry), obeyed);
      seen.put(path, first);
    }
    if (!isAsSeen(path, entry, first)) {
      throw new Failure(obstacle());
    }
  }

  private boolean isAsSeen(Path path, @Nullable Entry entry, Seen first) throws Failure {
    // Content that an earlier load found whole is still whole, whoever has opened the file since.
    Optional<String> writer =
        entry == null || versionOf(entry).equals(versionIn(previous, path))
            ? Optional.empty()
            : finder.beingWritten(entry);
    if (writer.isPresent()) {
      block(writer.get(), path, first.obeyed);
    } else if (!versionOf(entry).equals(first.version)) {
      block(path + " keeps changing", null, false);
    } else {
      return true;
    }
    return false;
  }

  synchronized void discard(String reason) {
    block(reason, null, false);
  }

  private void block(String reason, @Nullable Path file, boolean obeyed) {
    if (obstacle == null) {
      obstacle = reason;
      beingWritten = file;
      beingWrittenIsObeyed = obeyed;
    }
  }

  /** Adds the last load's inputs that have gone, since one that returns makes this load wrong. */
  synchronized void addVanished() {
    if (obstacle != null) {
      return;
    }
    for (Map.Entry<Path, Seen> input : Map.copyOf(previous).entrySet()) {
      Path path = input.getKey();
      if (!seen.containsKey(path)) {
        try (Entry entry = finder.find(path, input.getValue().obeyed)) {
          if (entry == null) {
            seen.put(path, new Seen(MISSING, false, input.getValue().obeyed));
          } else if (!versionOf(entry).equals(input.getValue().version)) {
            // It may have been away while this load looked for it. One more load settles that.
            previous.remove(path);
            block(path + " keeps changing", null, false);
          }
        } catch (Failure _) {
          // This load has not used it.
        }
      }
    }
  }

  /** Looks at every input again. */
  synchronized boolean isStillTrue() {
    if (obstacle != null) {
      return false;
    }
    Set<Path> folders = new HashSet<>();
    for (Map.Entry<Path, Seen> input : seen.entrySet()) {
      if (!input.getValue().version.equals(versionIn(previous, input.getKey()))) {
        folders.add(input.getKey().getParent());
      }
    }
    // This comes first: if git finishes meanwhile, its last writes show in the versions.
    Optional<Path> lock = GitCheckout.lockInUse(folders, finder);
    if (lock.isPresent()) {
      block(lock.get() + " is being written", lock.get(), true);
      return false;
    }
    for (Map.Entry<Path, Seen> input : seen.entrySet()) {
      try (Entry entry = finder.find(input.getKey(), input.getValue().obeyed)) {
        if (!isAsSeen(input.getKey(), entry, input.getValue())) {
          return false;
        }
      } catch (Failure nowRefused) {
        block(nowRefused.message(), null, false);
        return false;
      }
    }
    return true;
  }

  /** Whether an input has gone or been emptied since the last load, or several have changed. */
  synchronized boolean mayBeHalfwayThroughAnEdit() {
    Set<String> changes = new HashSet<>();
    for (Map.Entry<Path, Seen> input : seen.entrySet()) {
      Seen before = previous.get(input.getKey());
      Seen now = input.getValue();
      if (before != null && !before.version.equals(now.version)) {
        changes.add(now.version);
        if (now.version.equals(MISSING) || (now.empty && !before.empty)) {
          return true;
        }
      }
    }
    return changes.size() > 1;
  }

  /** Whether the file that stopped the load is still being written. */
  synchronized boolean hasWriter() {
    if (beingWritten == null) {
      return false;
    }
    try (Entry entry = finder.find(beingWritten, beingWrittenIsObeyed)) {
      Optional<String> writer = entry == null ? Optional.empty() : finder.beingWritten(entry);
      obstacle = writer.orElse(obstacle);
      return writer.isPresent();
    } catch (Failure forTheNextLoadToReport) {
      return false;
    }
  }

  private static @Nullable String versionIn(Map<Path, Seen> inputs, Path path) {
    Seen input = inputs.get(path);
    return input == null ? null : input.version;
  }

  private static String versionOf(@Nullable Entry entry) {
    if (entry == null) {
      return MISSING;
    }
    return entry.status().type() == Status.Type.FILE ? entry.status().version() : NOT_A_FILE;
  }

  private static boolean isEmptyFile(@Nullable Entry entry) {
    return entry != null && entry.status().type() == Status.Type.FILE && entry.status().size() == 0;
  }
}
