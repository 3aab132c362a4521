package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Waits for other processes' locks. It never takes one, since that could make their tools fail. */
final class Locks {
  private static final Duration PATIENCE = Duration.ofMinutes(15);

  /** The kernel sends no event when a lock is given up. */
  private static final Duration PAUSE = Duration.ofMillis(50);

  private static final Path TABLE = Path.of("/proc/locks");
  private static final Pattern WRITE_LOCK =
      Pattern.compile("\\d+: POSIX +\\w+ +WRITE +(\\d+) +\\w+:\\w+:(\\d+) .*");

  private Locks() {}

  static void awaitFree(List<Path> files, Log log) throws IOException, InterruptedException {
    long began = System.nanoTime();
    boolean told = false;
    for (Optional<String> held = held(files); held.isPresent(); held = held(files)) {
      if (System.nanoTime() - began > PATIENCE.toNanos()) {
        throw new Failure(
                "gave up after %d minutes on %s; let it finish, or end it"
                    .formatted(PATIENCE.toMinutes(), held.get()))
            .untouched();
      } else if (!told) {
        log.info("waiting for " + held.get());
        told = true;
      }
      Thread.sleep(PAUSE);
    }
  }

  private static Optional<String> held(List<Path> files) throws IOException {
    Map<String, Path> byInode = new HashMap<>();
    for (Path file : files) {
      if (Files.exists(file)) {
        byInode.put(Files.getAttribute(file, "unix:ino").toString(), file);
      }
    }
    for (String line : Files.exists(TABLE) ? Files.readAllLines(TABLE) : List.<String>of()) {
      Matcher lock = WRITE_LOCK.matcher(line);
      Path file = lock.matches() ? byInode.get(lock.group(2)) : null;
      if (file != null && hasOpen(lock.group(1), file)) {
        return Optional.of("process " + lock.group(1) + ", which holds " + file);
      }
    }
    return Optional.empty();
  }

  /** On btrfs and overlays the table names another device than stat does, so that cannot decide. */
  private static boolean hasOpen(String pid, Path file) {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc", pid, "fd"))) {
      return descriptors.anyMatch(descriptor -> isSame(descriptor, file));
    } catch (AccessDeniedException _) {
      return true;
    } catch (IOException | UncheckedIOException _) {
      return false;
    }
  }

  private static boolean isSame(Path descriptor, Path file) {
    try {
      return Files.isSameFile(descriptor, file);
    } catch (IOException _) {
      return false;
    }
  }
}
