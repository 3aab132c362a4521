package dev.tend.resource.pkg.tool;

import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * One reading of the package database.
 *
 * @param architecture the machine's own
 * @param packages by {@link #key}
 */
public record PackageInventory(String architecture, Map<String, PackageStatus> packages) {
  private static final Set<String> NEUTRAL = Set.of("all", "noarch", "(none)", "");

  /** The name alone, unless the package is for a foreign architecture. apt writes names so too. */
  static String key(String name, String itsArchitecture, String own) {
    return itsArchitecture.equals(own) || NEUTRAL.contains(itsArchitecture)
        ? name
        : name + ":" + itsArchitecture;
  }

  public String key(String written) {
    int colon = written.indexOf(':');
    return colon < 0
        ? written
        : key(written.substring(0, colon), written.substring(colon + 1), architecture);
  }

  public PackageStatus of(String written) {
    return packages.getOrDefault(key(written), PackageStatus.NOTHING);
  }

  public Set<String> present() {
    Set<String> present = new TreeSet<>(packages.keySet());
    present.removeIf(name -> !of(name).isPresent());
    return present;
  }
}
