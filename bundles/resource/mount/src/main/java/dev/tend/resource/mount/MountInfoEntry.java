package dev.tend.resource.mount;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A line of mountinfo; see proc_pid_mountinfo(5).
 *
 * @param number the device, as {@code major:minor}
 * @param root the folder of the file system that shows at the mount point
 * @param flags the options of this mount, as opposed to those of its file system
 */
record MountInfoEntry(
    String id,
    String parent,
    String number,
    String root,
    String point,
    MountOptions flags,
    String type,
    String source,
    MountOptions ofFileSystem) {

  /** The topmost mount at a path that holds no link. */
  static Optional<MountInfoEntry> at(Path point) throws IOException {
    return at(point, new String(Files.readAllBytes(Path.of("/proc/self/mountinfo")), UTF_8));
  }

  /** Walks down from the root, since the table also lists mounts that others have covered. */
  static Optional<MountInfoEntry> at(Path point, String table) {
    List<MountInfoEntry> all =
        Stream.of(table.split("\n", 0))
            .filter(it -> !it.isEmpty())
            .map(MountInfoEntry::parse)
            .toList();
    Set<String> ids = all.stream().map(MountInfoEntry::id).collect(toSet());
    Map<String, MountInfoEntry> byPlace = new HashMap<>();
    for (MountInfoEntry mount : all) {
      boolean isTop = !ids.contains(mount.parent) || mount.parent.equals(mount.id);
      byPlace.put((isTop ? "" : mount.parent) + mount.point, mount);
    }
    MountInfoEntry top = null;
    for (int depth = 0; depth <= point.getNameCount(); depth++) {
      String path = depth == 0 ? "/" : "/" + point.subpath(0, depth);
      for (MountInfoEntry next;
          (next = byPlace.get((top == null ? "" : top.id) + path)) != null; ) {
        top = next;
      }
    }
    return Optional.ofNullable(top).filter(it -> it.point.equals(point.toString()));
  }

  static MountInfoEntry parse(String line) {
    List<String> fields = Stream.of(line.split(" ", -1)).map(OctalEscapes::decode).toList();
    int dash = 6 + fields.subList(6, fields.size()).indexOf("-");
    return new MountInfoEntry(
        fields.get(0),
        fields.get(1),
        fields.get(2),
        fields.get(3),
        fields.get(4),
        MountOptions.parse(fields.get(5)),
        fields.get(dash + 1),
        fields.get(dash + 2),
        MountOptions.parse(fields.get(dash + 3)));
  }

  /** The options of the mount and of its file system. It is read-only if either is. */
  MountOptions options() {
    boolean readOnly = flags.has("ro") || ofFileSystem.has("ro");
    return new MountOptions(
        Stream.concat(flags.all().stream(), ofFileSystem.all().stream())
            .filter(option -> !(readOnly && option.equals("rw")))
            .distinct()
            .toList());
  }

  String description() {
    return source + (root.equals("/") ? "" : "[" + root + "]") + " (" + type + ")";
  }
}
