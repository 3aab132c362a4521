package dev.tend.resource.pkg;

import dev.tend.kit.disk.OsRelease;
import dev.tend.resource.pkg.apt.AptGet;
import dev.tend.resource.pkg.dnf.DnfProgram;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The values of the field {@code tool}. */
public enum PackageToolName {
  APT,
  DNF;

  /** The distribution's own tool; on an unknown distribution, the one that is installed. */
  static PackageToolName ofThisMachine() {
    return namedIn(OsRelease.under(Path.of("/")))
        .orElseGet(() -> DnfProgram.isInstalled() && !AptGet.TOOL.isInstalled() ? DNF : APT);
  }

  static Optional<PackageToolName> namedIn(OsRelease release) {
    return Optional.ofNullable(Map.of("debian", APT, "redhat", DNF).get(release.family()));
  }
}
