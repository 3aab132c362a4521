package dev.tend.resource.pkg;

import java.util.regex.Pattern;

/**
 * What a package should be.
 *
 * @param text as a graph writes it
 */
public record State(Goal goal, String text) {
  static final State INSTALLED = new State(Goal.INSTALLED, "installed");
  static final State UNINSTALLED = new State(Goal.UNINSTALLED, "uninstalled");

  private static final Pattern VERSION = Pattern.compile("[0-9][A-Za-z0-9.+~^:_-]{0,200}");

  /** The sorts of state. */
  public enum Goal {
    INSTALLED,
    UNINSTALLED,
    PURGED,
    NEWEST,
    VERSION
  }

  /** Reads one of the four words, or a version. */
  public static State parse(String text) {
    return switch (text) {
      case "installed" -> INSTALLED;
      case "uninstalled" -> UNINSTALLED;
      case "purged" -> new State(Goal.PURGED, text);
      case "newest" -> new State(Goal.NEWEST, text);
      default -> {
        if (!VERSION.matcher(text).matches()) {
          throw new IllegalArgumentException(
              "write installed, uninstalled, purged, newest, or an exact version such as 1.22.1-9");
        }
        yield version(text);
      }
    };
  }

  static State version(String version) {
    return new State(Goal.VERSION, version);
  }

  boolean isAbsent() {
    return goal == Goal.UNINSTALLED || goal == Goal.PURGED;
  }

  /** The database alone cannot tell that of {@code newest}, so there the answer is no. */
  boolean isMetBy(Standing found) {
    return switch (goal) {
      case INSTALLED -> found.isInstalled();
      case VERSION -> found.isInstalledAt(text);
      case UNINSTALLED -> !found.isPresent();
      case PURGED -> found.condition() == Standing.Condition.NOTHING;
      case NEWEST -> false;
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
