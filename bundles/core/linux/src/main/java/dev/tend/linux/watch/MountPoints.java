package dev.tend.linux.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringTokenizer;

/** The mount points, as last read. */
final class MountPoints {
  static final String TABLE = "/proc/self/mountinfo";

  /** For each mount point, what tells its stack of mounts, with their options, from any other. */
  private Map<String, String> mounted = read();

  boolean isMountPoint(String path) {
    return mounted.containsKey(path);
  }

  /** Reads the table again, and gives the points that were mounted, remounted or unmounted. */
  Set<String> refresh() {
    Map<String, String> before = mounted;
    mounted = read();
    Set<String> points = new HashSet<>(before.keySet());
    points.addAll(mounted.keySet());
    points.removeIf(point -> Objects.equals(before.get(point), mounted.get(point)));
    return points;
  }

  private static Map<String, String> read() {
    Map<String, String> mounted = new HashMap<>();
    try (InputStream table = new FileInputStream(TABLE)) {
      StringTokenizer lines = new StringTokenizer(new String(table.readAllBytes(), UTF_8), "\n");
      while (lines.hasMoreTokens()) {
        // Id, parent's id, device, root within the device, mount point, and the rest.
        String[] fields = lines.nextToken().split(" ", 6);
        String point = unescape(fields[4]);
        String below = mounted.getOrDefault(point, "");
        mounted.put(point, below + " " + fields[0] + " " + fields[2] + fields[3] + fields[5]);
      }
      return mounted;
    } catch (IOException noProc) {
      return Map.of();
    }
  }

  private static String unescape(String path) {
    return path.replace("\\040", " ")
        .replace("\\011", "\t")
        .replace("\\012", "\n")
        .replace("\\134", "\\");
  }
}
