package dev.tend.kit.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.PathWatches;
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
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file in the form of /etc/passwd. All who ask share one reading of it, until it changes. */
public final class AccountFile {
  public static final AccountFile PASSWD = new AccountFile("/etc/passwd", 7);
  public static final AccountFile SHADOW = new AccountFile("/etc/shadow", 2);
  public static final AccountFile GROUP = new AccountFile("/etc/group", 4);

  /** The kernel's clock is coarse: a file that is younger may change again and look the same. */
  private static final Duration TICK = Duration.ofMillis(20);

  private final Path path;
  private final int columns;
  private Map<String, Object> version = Map.of();
  private Map<String, List<String>> rows = Map.of();

  private AccountFile(String path, int columns) {
    this.path = Path.of(path);
    this.columns = columns;
  }

  public void watch(Watches watches) throws IOException {
    watches.path(path, PathWatches.Scope.INPUT);
  }

  public Optional<List<String>> row(String name) throws IOException {
    return Optional.ofNullable(rows().get(name));
  }

  /** The columns of each line, by name. Of two lines with one name the first counts, as in C. */
  public synchronized Map<String, List<String>> rows() throws IOException {
    Instant settled = Instant.now().minus(TICK);
    Map<String, Object> now = version();
    if (now.isEmpty()) {
      return Map.of();
    }
    if (!now.equals(version)) {
      rows = read();
      boolean old = now.get("ctime") instanceof FileTime time && time.toInstant().isBefore(settled);
      version = old ? now : Map.of();
    }
    return rows;
  }

  /** Empty if there is no file. */
  Map<String, Object> version() throws IOException {
    try {
      return Files.readAttributes(path, "unix:ino,size,ctime");
    } catch (NoSuchFileException missing) {
      return Map.of();
    }
  }

  private Map<String, List<String>> read() throws IOException {
    Map<String, List<String>> found = new LinkedHashMap<>();
    try {
      for (String line : new String(Files.readAllBytes(path), UTF_8).split("\n", -1)) {
        List<String> row = List.of(line.split(":", -1));
        // Lines that begin with a sign refer to NIS.
        if (row.size() >= columns && "#+-".indexOf(line.charAt(0)) < 0) {
          found.putIfAbsent(row.getFirst(), row);
        }
      }
    } catch (AccessDeniedException denied) {
      throw new Failure("cannot read " + path + ": permission denied; run Tend as root");
    }
    return Collections.unmodifiableMap(found);
  }
}
