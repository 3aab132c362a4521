package dev.tend.resource.pkg.tool;

/** What the database says of one package. */
public record PackageStatus(Condition condition, String version, boolean held) {
  static final PackageStatus NOTHING = new PackageStatus(Condition.NOTHING, "", false);

  public enum Condition {
    NOTHING,
    CONFIG_FILES,
    HALF_INSTALLED,
    UNCONFIGURED,
    INSTALLED
  }

  public boolean isInstalled() {
    return condition == Condition.INSTALLED;
  }

  /** Whether any of its files are installed, apart from its configuration. */
  public boolean isPresent() {
    return condition != Condition.NOTHING && condition != Condition.CONFIG_FILES;
  }

  @Override
  public String toString() {
    return switch (condition) {
      case NOTHING -> "uninstalled";
      case CONFIG_FILES -> "only configuration files";
      case HALF_INSTALLED -> version + ", half installed";
      case UNCONFIGURED -> version + ", not configured";
      case INSTALLED -> version;
    };
  }
}
