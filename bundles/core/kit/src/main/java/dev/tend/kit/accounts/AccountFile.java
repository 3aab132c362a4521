package dev.tend.kit.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A file in the form of /etc/passwd. All callers share one reading of it, until it changes. */
final class AccountFile<T> {
  /** The kernel's clock is coarse: a file that is younger may change again and look the same. */
  private static final Duration CLOCK_TICK = Duration.ofMillis(20);

  private final Path path;
  private final int leastColumns;
  private final Function<String[], T> parser;
  private Map<String, Object> cachedVersion = Map.of();
  private Map<String, T> entries = Map.of();

  AccountFile(Path path, int leastColumns, Function<String[], T> parser) {
    this.path = path;
    this.leastColumns = leastColumns;
    this.parser = parser;
  }

  Optional<T> find(String name) throws IOException {
    return Optional.ofNullable(entries().get(name));
  }

  /** The entries by name. Of two lines with one name the first counts, as in the C library. */
  synchronized Map<String, T> entries() throws IOException {
    Instant settled = Instant.now().minus(CLOCK_TICK);
    Map<String, Object> now = version();
    if (now.isEmpty()) {
      return Map.of();
    }
    if (!now.equals(cachedVersion)) {
      entries = read();
      boolean old = now.get("ctime") instanceof FileTime time && time.toInstant().isBefore(settled);
      cachedVersion = old ? now : Map.of();
    }
    return entries;
  }

  /** Attributes that change whenever the content does. Empty if there is no file. */
  Map<String, Object> version() throws IOException {
    try {
      return Files.readAttributes(path, "unix:ino,size,ctime");
    } catch (NoSuchFileException missing) {
      return Map.of();
    }
  }

  private Map<String, T> read() throws IOException {
    Map<String, T> found = new LinkedHashMap<>();
    try {
      for (String line : new String(Files.readAllBytes(path), UTF_8).split("\n", -1)) {
        String[] row = line.split(":", -1);
        // Lines that begin with + or - refer to NIS.
        if (row.length >= leastColumns && "#+-".indexOf(line.charAt(0)) < 0) {
          found.putIfAbsent(row[0], parser.apply(row));
        }
      }
    } catch (AccessDeniedException denied) {
      throw new Failure("cannot read " + path + ": permission denied; run Tend as root");
    }
    return Collections.unmodifiableMap(found);
  }
}
