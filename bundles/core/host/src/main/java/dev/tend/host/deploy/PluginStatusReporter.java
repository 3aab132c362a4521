package dev.tend.host.deploy;

import dev.tend.api.Log;
import dev.tend.engine.Status.Plugin;
import dev.tend.host.registry.PluginSelection;
import dev.tend.host.registry.PluginService.Role;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Describes each deployed file for the status, and logs what has changed since the last time. */
final class PluginStatusReporter {
  private final Log log;
  private Map<String, Plugin> known = Map.of();
  private Set<InstalledJar> announced = Set.of();

  PluginStatusReporter(Log log) {
    this.log = log;
  }

  List<Plugin> publish(
      List<InstalledJar> running, Map<String, String> errors, PluginSelection selection) {
    Map<String, Plugin> now = new TreeMap<>();
    errors.forEach((file, why) ->
        now.put(
            file,
            new Plugin(file, Optional.empty(), List.of(), List.of(), List.of(), Optional.of(why))));
    for (InstalledJar installed : running) {
      Plugin plugin = describe(installed, errors.get(installed.file()), selection);
      now.put(installed.file(), plugin);
      if (!announced.contains(installed)) {
        log.info(installed.file() + ": loaded " + installed.title() + offersOf(plugin));
      } else if (plugin.error().isEmpty() && wasRefused(installed.file())) {
        log.info(installed.file() + ": no longer refused");
      }
    }
    now.values().forEach(this::logNewWarnings);
    for (Plugin plugin : known.values()) {
      if (plugin.bundle().isPresent() && !now.containsKey(plugin.file())) {
        log.info(plugin.file() + ": unloaded");
      }
    }
    known = now;
    announced = Set.copyOf(running);
    return List.copyOf(now.values());
  }

  private boolean wasRefused(String file) {
    Plugin before = known.get(file);
    return before != null && before.error().isPresent();
  }

  private static Plugin describe(
      InstalledJar installed, @Nullable String error, PluginSelection selection) {
    return new Plugin(
        installed.file(),
        Optional.of(installed.title()),
        selection.servedBy(installed.bundle(), Role.KIND),
        selection.servedBy(installed.bundle(), Role.GAPI),
        selection.conflictsOf(installed.bundle()),
        Optional.ofNullable(error));
  }

  private static String offersOf(Plugin plugin) {
    return Stream.concat(
            plugin.kinds().stream().map(name -> ", kind " + name),
            plugin.gapis().stream().map(name -> ", GAPI " + name))
        .collect(Collectors.joining());
  }

  private void logNewWarnings(Plugin plugin) {
    Plugin before = known.get(plugin.file());
    if (plugin.error().isPresent() && (before == null || !before.error().equals(plugin.error()))) {
      String fallback = plugin.bundle().map(title -> "; " + title + " keeps serving").orElse("");
      log.warn(plugin.file() + " is refused: " + plugin.error().get() + fallback);
    }
    for (String note : plugin.notes()) {
      if (before == null || !before.notes().contains(note)) {
        log.warn(plugin.file() + ": " + note);
      }
    }
  }
}
