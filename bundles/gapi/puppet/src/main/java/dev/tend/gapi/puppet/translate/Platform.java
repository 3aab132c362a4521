package dev.tend.gapi.puppet.translate;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which providers Puppet would choose where a resource names none.
 *
 * @param packages apt or dnf, or empty for any other
 */
record Platform(Optional<String> packages, boolean usesSystemd) {
  private static final List<String> DEBIAN = List.of("debian", "ubuntu");
  private static final List<String> RED_HAT = List.of("fedora", "rhel", "centos");
  private static final List<String> OTHERS_WITH_SYSTEMD = List.of("arch", "suse");
  private static final Pattern BEFORE_DNF = Pattern.compile("(?m)^VERSION_ID=\"?[0-7]\\b");

  static Platform ofThisMachine() {
    return of(
        read("/etc/os-release").or(() -> read("/usr/lib/os-release")).orElse(""),
        read("/proc/1/comm").orElse(""));
  }

  static Platform of(String osRelease, String init) {
    List<String> ids =
        osRelease
            .lines()
            .filter(line -> line.startsWith("ID=") || line.startsWith("ID_LIKE="))
            .flatMap(line -> Stream.of(line.split("[=\"' ]", -1)))
            .toList();
    boolean debian = !Collections.disjoint(ids, DEBIAN);
    boolean redHat = !Collections.disjoint(ids, RED_HAT);
    Optional<String> packages =
        debian
            ? Optional.of("apt")
            : Optional.of("dnf").filter(_ -> redHat && !BEFORE_DNF.matcher(osRelease).find());
    boolean known = debian || redHat || !Collections.disjoint(ids, OTHERS_WITH_SYSTEMD);
    return new Platform(packages, known && init.contains("systemd"));
  }

  private static Optional<String> read(String file) {
    try {
      return Optional.of(Files.readString(Path.of(file), StandardCharsets.ISO_8859_1));
    } catch (IOException _) {
      return Optional.empty();
    }
  }
}
