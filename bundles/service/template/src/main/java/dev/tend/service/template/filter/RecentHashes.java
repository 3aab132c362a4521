package dev.tend.service.template.filter;

import java.util.LinkedHashMap;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The password hashes that this process has used last, so that a reload does not spend a second on
 * each again. They are only in memory. A key is a digest of the password, salt and rounds, so no
 * password outlives its load here.
 */
final class RecentHashes {
  private static final int MAX_SIZE = 10_000;
  private static final SequencedMap<String, String> HASHES = new LinkedHashMap<>(16, 0.75f, true);

  private RecentHashes() {}

  static synchronized @Nullable String get(String key) {
    return HASHES.get(key);
  }

  static synchronized void put(String key, String hash) {
    HASHES.put(key, hash);
    if (HASHES.size() > MAX_SIZE) {
      HASHES.pollFirstEntry();
    }
  }
}
