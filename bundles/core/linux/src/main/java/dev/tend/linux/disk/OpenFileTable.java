package dev.tend.linux.disk;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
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

  /** Such as "vim (process 12)". One scan serves all the files that have not changed since. */
  synchronized Optional<String> writerOf(PinnedEntry file) {
    long now = System.currentTimeMillis();
    long changedAt = file.status().changedNanos() / 1_000_000;
    if (Math.abs(now - scannedAt) > LIFETIME_MILLIS
        || (changedAt <= now && changedAt + TICK_MILLIS >= scannedAt)) {
      scannedAt = now;
      descriptors = scan();
    }
    for (Path link : descriptors.getOrDefault(file.path(), List.of())) {
      try {
        if (isForWriting(link)
            && Files.isSameFile(link, Path.of(Syscalls.pathOf(file.descriptor())))) {
          String process = link.getName(1).toString();
          String name = Files.readString(Path.of("/proc", process, "comm"), ISO_8859_1);
          return Optional.of(name.replaceAll("[^ -~]", "") + " (process " + process + ")");
        }
      } catch (IOException _) {
        // It has been closed since the scan.
      }
    }
    return Optional.empty();
  }

  private static Map<String, List<Path>> scan() {
    Map<String, List<Path>> found = new HashMap<>();
    for (String process : namesIn("/proc")) {
      if (!Character.isDigit(process.charAt(0))) {
        continue;
      }
      for (String number : namesIn("/proc/" + process + "/fd")) {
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

  private static String[] namesIn(String folder) {
    String[] names = new File(folder).list();
    return names == null ? new String[0] : names;
  }
}
