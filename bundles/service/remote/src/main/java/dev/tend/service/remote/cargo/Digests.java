package dev.tend.service.remote.cargo;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** Hashes files, each only once for as long as it stays the same. For any thread. */
public final class Digests {
  private record Known(Map<String, Object> attributes, String hash) {}

  private final Map<Path, Known> known = new HashMap<>();

  /** Closes the stream. */
  public static String of(InputStream content) throws IOException {
    try (DigestInputStream stream =
        new DigestInputStream(content, MessageDigest.getInstance("SHA-256"))) {
      stream.transferTo(OutputStream.nullOutputStream());
      return HexFormat.of().formatHex(stream.getMessageDigest().digest());
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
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
