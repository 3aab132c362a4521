package dev.tend.resource.pkg.apt;

import dev.tend.api.Failure;
import dev.tend.resource.pkg.tool.CachedReading;
import dev.tend.resource.pkg.tool.FileStamps;
import dev.tend.resource.pkg.tool.PackageInventory;
import dev.tend.resource.pkg.tool.PackageStatus;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads dpkg's database from its files, without starting a process or taking a lock. */
final class DpkgDatabase {
  private static final Pattern JOURNAL_ENTRY = Pattern.compile("\\d+");

  private final Path folder;
  private final CachedReading<PackageInventory> inventory =
      new CachedReading<>(this::stamp, this::read);

  DpkgDatabase(Path folder) {
    this.folder = folder;
  }

  Path statusFile() {
    return folder.resolve("status");
  }

  PackageInventory inventory() throws IOException, InterruptedException {
    return inventory.get();
  }

  String stamp() throws IOException {
    return FileStamps.of(statusAndJournal());
  }

  /** Whether a dpkg, running or killed, has not merged its journal into the status. */
  boolean hasJournal() throws IOException {
    return statusAndJournal().size() > 1;
  }

  /** The paths that a package ships; none if it is not installed. */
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

  private List<Path> statusAndJournal() throws IOException {
    List<Path> parts = new ArrayList<>(List.of(statusFile()));
    FileStamps.withChildren(List.of(folder.resolve("updates"))).stream()
        .filter(file -> JOURNAL_ENTRY.matcher(file.getFileName().toString()).matches())
        .forEach(parts::add);
    return parts;
  }

  private PackageInventory read() throws IOException {
    if (!Files.exists(statusFile())) {
      throw new Failure(
          "dpkg's database %s is missing; install apt, or set tool: dnf".formatted(statusFile()));
    }
    List<Map<String, String>> stanzas = new ArrayList<>();
    for (Path part : statusAndJournal()) {
      // A journal file is missing if dpkg has just merged it, which changes the stamp too.
      stanzas.addAll(DebianControlFile.readStanzas(part));
    }
    String own =
        stanzas.stream()
            .filter(stanza -> "dpkg".equals(stanza.get("Package")))
            .filter(stanza -> statusOf(stanza).isPresent())
            .map(stanza -> stanza.getOrDefault("Architecture", ""))
            .findFirst()
            .orElse("");
    Map<String, PackageStatus> packages = new HashMap<>();
    for (Map<String, String> stanza : stanzas) {
      packages.put(DebianControlFile.keyOf(stanza, own), statusOf(stanza));
    }
    return new PackageInventory(own, packages);
  }

  /** The status is three words: what is selected, a flag, and the state. */
  private static PackageStatus statusOf(Map<String, String> stanza) {
    String status = stanza.getOrDefault("Status", "not-installed");
    PackageStatus.Condition condition =
        switch (status.substring(status.lastIndexOf(' ') + 1)) {
          case "not-installed" -> PackageStatus.Condition.NOTHING;
          case "config-files" -> PackageStatus.Condition.CONFIG_FILES;
          case "unpacked", "half-configured" -> PackageStatus.Condition.UNCONFIGURED;
          case "installed", "triggers-pending", "triggers-awaited" ->
              PackageStatus.Condition.INSTALLED;
          default -> PackageStatus.Condition.HALF_INSTALLED;
        };
    return new PackageStatus(
        status.contains("reinstreq") ? PackageStatus.Condition.HALF_INSTALLED : condition,
        stanza.getOrDefault("Version", ""),
        status.startsWith("hold "));
  }
}
