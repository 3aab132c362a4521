package dev.tend.kit.disk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of {@code os-release}, which name the Linux distribution and its version. */
public record OsRelease(Map<String, String> fields) {
  /** Reads the file of the system whose root folder this is. Without one, there are no fields. */
  public static OsRelease under(Path root) {
    for (String file : List.of("etc/os-release", "usr/lib/os-release")) {
      try {
        return parse(new String(Files.readAllBytes(root.resolve(file)), UTF_8));
      } catch (IOException _) {
        // Either file may be missing.
      }
    }
    return new OsRelease(Map.of());
  }

  public static OsRelease parse(String text) {
    Map<String, String> fields = new HashMap<>();
    for (String line : text.lines().toList()) {
      int equals = line.indexOf('=');
      if (equals > 0) {
        String value = line.substring(equals + 1).strip();
        fields.put(line.substring(0, equals), value.replaceAll("^[\"']|[\"']$", ""));
      }
    }
    return new OsRelease(fields);
  }

  public String get(String key, String otherwise) {
    return fields.getOrDefault(key, otherwise);
  }

  public String id() {
    return get("ID", "linux");
  }

  /** One of debian, redhat, suse, arch, alpine and gentoo, or else the distribution's own id. */
  public String family() {
    for (String relative : (id() + " " + get("ID_LIKE", "")).split(" ", -1)) {
      String family =
          switch (relative) {
            case "debian", "ubuntu" -> "debian";
            case "rhel", "fedora", "centos" -> "redhat";
            case "suse", "opensuse", "sles" -> "suse";
            case "arch", "alpine", "gentoo" -> relative;
            default -> "";
          };
      if (!family.isEmpty()) {
        return family;
      }
    }
    return id();
  }
}
