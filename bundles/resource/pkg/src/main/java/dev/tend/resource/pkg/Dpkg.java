package dev.tend.resource.pkg;

import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads dpkg's database. That takes no process, and no lock. */
final class Dpkg {
  private static final Pattern JOURNAL_ENTRY = Pattern.compile("\\d+");

  private final Path folder;
  private final Cached<Inventory> inventory = new Cached<>(this::stamp, this::read);

  Dpkg(Path folder) {
    this.folder = folder;
  }

  Path status() {
    return folder.resolve("status");
  }

  Inventory inventory() throws IOException, InterruptedException {
    return inventory.get();
  }

  String stamp() throws IOException {
    return Stamps.of(parts());
  }

  /** Whether a dpkg, running or killed, has not merged its journal into the status. */
  boolean hasJournal() throws IOException {
    return parts().size() > 1;
  }

  /** None if the package is not installed. */
  List<String> files(String key, String architecture) throws IOException {
    String bare = key.replaceFirst(":.*", "");
    for (String name : List.of(key, key + ":" + architecture, bare)) {
      Path list = folder.resolve("info").resolve(name + ".list");
      if (Files.exists(list)) {
        return new String(Files.readAllBytes(list), StandardCharsets.UTF_8).lines().toList();
      }
    }
    return List.of();
  }

  private List<Path> parts() throws IOException {
    List<Path> parts = new ArrayList<>(List.of(status()));
    Stamps.withChildren(List.of(folder.resolve("updates"))).stream()
        .filter(file -> JOURNAL_ENTRY.matcher(file.getFileName().toString()).matches())
        .forEach(parts::add);
    return parts;
  }

  private Inventory read() throws IOException {
    if (!Files.exists(status())) {
      throw new Failure(
          "dpkg's database %s is missing; install apt, or set tool: dnf".formatted(status()));
    }
    List<Map<String, String>> stanzas = new ArrayList<>();
    for (Path part : parts()) {
      // A part is missing if a running dpkg has just merged it. That changes the stamp too.
      stanzas.addAll(Stanzas.in(part));
    }
    String own =
        stanzas.stream()
            .filter(stanza -> "dpkg".equals(stanza.get("Package")))
            .filter(stanza -> standingOf(stanza).isPresent())
            .map(stanza -> stanza.getOrDefault("Architecture", ""))
            .findFirst()
            .orElse("");
    Map<String, Standing> packages = new HashMap<>();
    for (Map<String, String> stanza : stanzas) {
      packages.put(Stanzas.keyOf(stanza, own), standingOf(stanza));
    }
    return new Inventory(own, packages);
  }

  /** The status is three words: what is selected, a flag, and the state. */
  private static Standing standingOf(Map<String, String> stanza) {
    String status = stanza.getOrDefault("Status", "not-installed");
    Standing.Condition condition =
        switch (status.substring(status.lastIndexOf(' ') + 1)) {
          case "not-installed" -> Standing.Condition.NOTHING;
          case "config-files" -> Standing.Condition.CONFIG_FILES;
          case "unpacked", "half-configured" -> Standing.Condition.UNCONFIGURED;
          case "installed", "triggers-pending", "triggers-awaited" -> Standing.Condition.INSTALLED;
          default -> Standing.Condition.HALF_INSTALLED;
        };
    return new Standing(
        status.contains("reinstreq") ? Standing.Condition.HALF_INSTALLED : condition,
        stanza.getOrDefault("Version", ""),
        status.startsWith("hold "));
  }
}
