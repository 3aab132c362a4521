package dev.tend.service.remote.transfer;

import dev.tend.api.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Remembers the SHA-256 of each file until the file changes. It is thread-safe. */
public final class DigestCache {
  private record Known(Map<String, Object> attributes, String hash) {}

  private final Map<Path, Known> known = new HashMap<>();

  synchronized String of(Path file) throws IOException {
    Map<String, Object> attributes = Files.readAttributes(file, "unix:ctime,size,ino,dev");
    Known before = known.get(file);
    if (before != null && before.attributes.equals(attributes)) {
      return before.hash;
    }
    // File times are coarse, so a file that has just changed may change again with the same ctime.
    boolean settled =
        attributes.get("ctime") instanceof FileTime time
            && time.toInstant().isBefore(Instant.now().minusSeconds(2));
    String hash = Sha256.hex(Files.newInputStream(file));
    if (settled) {
      known.put(file, new Known(attributes, hash));
    }
    return hash;
  }
}
