package dev.tend.gapi.puppet.translate;

import dev.tend.kit.disk.OsRelease;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Which providers Puppet would choose where a resource names none.
 *
 * @param packages apt or dnf, or empty for any other
 */
record DefaultProviders(Optional<String> packages, boolean usesSystemd) {
  private static final List<String> WITH_SYSTEMD = List.of("debian", "redhat", "arch", "suse");

  private static final Pattern CDROM = Pattern.compile("^[^#\\n]*cdrom:", Pattern.MULTILINE);

  /** With a cdrom source, Puppet refuses to install, since apt would wait for the disc. */
  static boolean aptHasCdrom() {
    return CDROM.matcher(contentOf("/etc/apt/sources.list")).find();
  }

  static DefaultProviders ofThisMachine() {
    OsRelease release = OsRelease.under(Path.of("/"));
    boolean beforeDnf = release.get("VERSION_ID", "").matches("[0-7](\\D.*)?");
    Optional<String> packages =
        switch (release.family()) {
          case "debian" -> Optional.of("apt");
          case "redhat" -> beforeDnf ? Optional.empty() : Optional.of("dnf");
          default -> Optional.empty();
        };
    boolean initIsSystemd = contentOf("/proc/1/comm").contains("systemd");
    return new DefaultProviders(packages, WITH_SYSTEMD.contains(release.family()) && initIsSystemd);
  }

  private static String contentOf(String file) {
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1);
    } catch (IOException _) {
      return "";
    }
  }
}
