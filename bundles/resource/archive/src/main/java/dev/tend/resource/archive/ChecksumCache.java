package dev.tend.resource.archive;

import dev.tend.api.machine.Entry;
import dev.tend.kit.disk.Checksum;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Remembers the checksums of files, so that an event in a large tree does not read all of it. */
final class ChecksumCache {
  private static final int MAX_ENTRIES = 100_000;

  /**
   * The kernel's clock is coarse, so a file can change again without getting a new version. A
   * checksum is kept only once its version has lasted this long.
   */
  private static final long TICK_NANOS = 20_000_000;

  private record Seen(String version, long since, @Nullable Checksum checksum) {}

  private final Map<String, Seen> seen = new ConcurrentHashMap<>();

  Checksum of(Entry file, MessageDigest digest) throws IOException {
    String key = digest.getAlgorithm() + file.path();
    String version = file.status().version();
    long now = System.nanoTime();
    Seen last = seen.get(key);
    if (last == null || !last.version().equals(version)) {
      last = new Seen(version, now, null);
    } else if (last.checksum() != null) {
      return last.checksum();
    }
    Checksum checksum = Checksum.of(file.read(), digest);
    if (seen.size() >= MAX_ENTRIES) {
      seen.clear();
    }
    seen.put(key, now - last.since() > TICK_NANOS ? new Seen(version, now, checksum) : last);
    return checksum;
  }
}
