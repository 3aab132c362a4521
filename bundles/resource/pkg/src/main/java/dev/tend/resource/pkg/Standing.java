package dev.tend.resource.pkg;

/** What the database says of one package. */
record Standing(Condition condition, String version, boolean held) {
  static final Standing NOTHING = new Standing(Condition.NOTHING, "", false);

  enum Condition {
    NOTHING,
    CONFIG_FILES,
    HALF_INSTALLED,
    UNCONFIGURED,
    INSTALLED
  }

  boolean isInstalled() {
    return condition == Condition.INSTALLED;
  }

  boolean isInstalledAt(String wanted) {
    return isInstalled() && version.equals(wanted);
  }

  /** Whether any of it is there, besides its configuration. */
  boolean isPresent() {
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
