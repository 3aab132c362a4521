package dev.tend.linux.disk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.linux.libc.ProcFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The files that processes have open for writing, as far as {@code /proc} shows them to Tend. */
final class OpenFileTable {
  private static final long LIFETIME_MILLIS = 1_000;

  /** File times come from a clock that lags by up to one tick. */
  private static final long TICK_MILLIS = 10;

  /** For each path, the links in {@code /proc/PID/fd} that lead to it. */
  private Map<String, List<Path>> descriptors = Map.of();

  private long scannedAt;

  /** Names a process that has the file open for writing, as in "vim (process 12)". */
  Optional<String> writerOf(PinnedEntry file) {
    for (Path link : writersOf(file)) {
      String process = link.getName(1).toString();
      String name = ProcFiles.read(process + "/comm");
      if (!name.isEmpty()) {
        return Optional.of(name.replaceAll("[^ -~]", "") + " (process " + process + ")");
      }
    }
    return Optional.empty();
  }

  /** It is false for a file that has no writers. */
  synchronized boolean writersOnlyAppendTo(PinnedEntry file) {
    // Such a file changes all the time, so writers that are still there spare a new scan.
    boolean recent = Math.abs(System.currentTimeMillis() - scannedAt) <= LIFETIME_MILLIS;
    List<Path> known = recent ? knownWritersOf(file) : List.of();
    List<Path> links = known.isEmpty() ? writersOf(file) : known;
    return !links.isEmpty() && links.stream().allMatch(OpenFileTable::appends);
  }

  private static boolean appends(Path link) {
    return ProcFiles.read(link.getName(1) + "/fdinfo/" + link.getFileName())
        .lines()
        .filter(line -> line.startsWith("flags:"))
        .anyMatch(line -> (Long.parseLong(line.substring(6).strip(), 8) & Syscalls.O_APPEND) != 0);
  }

  /** One scan serves all the files that have not changed since. */
  private synchronized List<Path> writersOf(PinnedEntry file) {
    long now = System.currentTimeMillis();
    long changedAt = file.status().changedNanos() / 1_000_000;
    if (Math.abs(now - scannedAt) > LIFETIME_MILLIS
        || (changedAt <= now && changedAt + TICK_MILLIS >= scannedAt)) {
      scannedAt = now;
      descriptors = scan();
    }
    return knownWritersOf(file);
  }

  private synchronized List<Path> knownWritersOf(PinnedEntry file) {
    List<Path> writers = new ArrayList<>();
    for (Path link : descriptors.getOrDefault(file.path(), List.of())) {
      try {
        if (isForWriting(link)
            && Files.isSameFile(link, Path.of(Syscalls.pathOf(file.descriptor())))) {
          writers.add(link);
        }
      } catch (IOException _) {
        // It has been closed since the scan.
      }
    }
    return writers;
  }

  private static Map<String, List<Path>> scan() {
    Map<String, List<Path>> found = new HashMap<>();
    for (String process : ProcFiles.processIds()) {
      for (String number : ProcFiles.list(process + "/fd")) {
        Path link = Path.of("/proc", process, "fd", number);
        try {
          String target = Files.readSymbolicLink(link).toString();
          if (target.startsWith("/") && isForWriting(link)) {
            found.computeIfAbsent(target, _ -> new ArrayList<>()).add(link);
          }
        } catch (IOException _) {
          // It has just been closed, or Tend may not look into that process.
        }
      }
    }
    return found;
  }

  /** The mode of a link in {@code /proc/PID/fd} tells how the file was opened. */
  private static boolean isForWriting(Path link) throws IOException {
    return Files.getPosixFilePermissions(link, NOFOLLOW_LINKS)
        .contains(PosixFilePermission.OWNER_WRITE);
  }
}
