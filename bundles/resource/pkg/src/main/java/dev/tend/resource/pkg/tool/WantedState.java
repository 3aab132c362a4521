package dev.tend.resource.pkg.tool;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The value of the field {@code state}.
 *
 * @param text as a graph writes it
 */
public record WantedState(Goal goal, String text) {
  public static final WantedState INSTALLED = new WantedState(Goal.INSTALLED, "installed");
  public static final WantedState UNINSTALLED = new WantedState(Goal.UNINSTALLED, "uninstalled");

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
  public static WantedState parse(String text) {
    if (List.of("installed", "uninstalled", "purged", "newest").contains(text)) {
      return new WantedState(Goal.valueOf(text.toUpperCase(Locale.ROOT)), text);
    } else if (VERSION.matcher(text).matches()) {
      return version(text);
    }
    throw new IllegalArgumentException(
        "write installed, uninstalled, purged, newest, or an exact version such as 1.22.1-9");
  }

  public static WantedState version(String version) {
    return new WantedState(Goal.VERSION, version);
  }

  public boolean isAbsent() {
    return goal == Goal.UNINSTALLED || goal == Goal.PURGED;
  }

  /** Always false for {@code newest}, which only the index can confirm. */
  public boolean isMetBy(PackageStatus found) {
    return switch (goal) {
      case INSTALLED -> found.isInstalled();
      case VERSION -> found.isInstalled() && found.version().equals(text);
      case UNINSTALLED -> !found.isPresent();
      case PURGED -> found.condition() == PackageStatus.Condition.NOTHING;
      case NEWEST -> false;
    };
  }

  @Override
  public String toString() {
    return text;
  }
}
