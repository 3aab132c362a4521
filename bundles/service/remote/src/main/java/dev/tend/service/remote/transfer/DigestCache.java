package dev.tend.service.remote.transfer;

import dev.tend.api.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Hashes files, each only once for as long as it stays the same. For any thread. */
public final class DigestCache {
  private record Known(Map<String, Object> attributes, String hash) {}

  private final Map<Path, Known> known = new HashMap<>();

  /** Closes the stream. */
  public static String of(InputStream content) throws IOException {
    return Sha256.hex(content);
  }

  synchronized String of(Path file) throws IOException {
    Map<String, Object> attributes = Files.readAttributes(file, "unix:ctime,size,ino,dev");
    Known before = known.get(file);
    if (before != null && before.attributes.equals(attributes)) {
      return before.hash;
    }
    // The kernel's clock ticks slowly, so a second write may yet get the same time.
    boolean settled =
        attributes.get("ctime") instanceof FileTime time
            && time.toInstant().isBefore(Instant.now().minusSeconds(2));
    String hash = of(Files.newInputStream(file));
    if (settled) {
      known.put(file, new Known(attributes, hash));
    }
    return hash;
  }
}
