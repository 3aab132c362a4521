package dev.tend.resource.pkg;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The tools that manage packages. */
public enum Family {
  APT,
  DNF;

  private static final List<Path> RELEASE_FILES =
      List.of(Path.of("/etc/os-release"), Path.of("/usr/lib/os-release"));

  /** The distribution's own. For one that is not known, the one that is installed. */
  static Family ofThisMachine() throws IOException {
    for (Path file : RELEASE_FILES) {
      if (Files.isReadable(file)) {
        Optional<Family> named = namedIn(Files.readString(file, StandardCharsets.ISO_8859_1));
        if (named.isPresent()) {
          return named.get();
        }
      }
    }
    return Dnf.DNF.isInstalled() && !AptGet.TOOL.isInstalled() ? DNF : APT;
  }

  static Optional<Family> namedIn(String osRelease) {
    List<String> ids =
        osRelease
            .lines()
            .filter(line -> line.startsWith("ID=") || line.startsWith("ID_LIKE="))
            .flatMap(line -> Stream.of(line.split("[=\"' ]", -1)))
            .toList();
    if (!Collections.disjoint(ids, List.of("debian", "ubuntu"))) {
      return Optional.of(APT);
    }
    return Collections.disjoint(ids, List.of("fedora", "rhel", "centos"))
        ? Optional.empty()
        : Optional.of(DNF);
  }
}
