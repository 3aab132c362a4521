package dev.tend.gapi.puppet.translate;

import dev.tend.parts.disk.OsRelease;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Which providers Puppet would choose where a resource names none.
 *
 * @param packages apt or dnf, or empty for any other
 */
record Platform(Optional<String> packages, boolean usesSystemd) {
  private static final List<String> WITH_SYSTEMD = List.of("debian", "redhat", "arch", "suse");

  static Platform ofThisMachine() {
    OsRelease release = OsRelease.under(Path.of("/"));
    boolean beforeDnf = release.get("VERSION_ID", "").matches("[0-7](\\D.*)?");
    Optional<String> packages =
        switch (release.family()) {
          case "debian" -> Optional.of("apt");
          case "redhat" -> beforeDnf ? Optional.empty() : Optional.of("dnf");
          default -> Optional.empty();
        };
    return new Platform(packages, WITH_SYSTEMD.contains(release.family()) && initIsSystemd());
  }

  private static boolean initIsSystemd() {
    try {
      return Files.readString(Path.of("/proc/1/comm"), StandardCharsets.ISO_8859_1)
          .contains("systemd");
    } catch (IOException _) {
      return false;
    }
  }
}
