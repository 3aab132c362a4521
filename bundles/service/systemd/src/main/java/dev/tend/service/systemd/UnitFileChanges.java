package dev.tend.service.systemd;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Compares a unit with the files on disk, for what systemd's NeedDaemonReload does not tell. */
record UnitFileChanges(Bus bus) {
  /** systemd looks at the files that it has read, and overlooks those that have come since. */
  boolean hasUnreadFile(UnitStatus unit) {
    if (unit.isMasked() || unit.flagProperty("Transient")) {
      return false;
    }
    Path own = bus.unitFolder().resolve(unit.id().text());
    if (Files.isRegularFile(own, LinkOption.NOFOLLOW_LINKS)
        && !isSame(own, Path.of(unit.textProperty("FragmentPath")))) {
      return true;
    } else if (unit.isMissing()) {
      Path script = unit.id().initScript();
      return bus == Bus.SYSTEM && Files.isRegularFile(script) && Files.isExecutable(script);
    }
    List<String> read =
        unit.listProperty("DropInPaths").stream()
            .map(it -> it.substring(it.lastIndexOf('/') + 1))
            .toList();
    return dropInFolders(unit).anyMatch(folder -> !read.containsAll(dropInsIn(folder)));
  }

  /** Compares the files' times, since after any reload systemd has forgotten that they changed. */
  boolean changedSinceStart(UnitStatus unit) {
    // A generator writes its units anew on each reload.
    String source =
        unit.textProperty(
            unit.textProperty("SourcePath").isEmpty() ? "FragmentPath" : "SourcePath");
    Stream<Path> files =
        Stream.concat(Stream.of(source), unit.listProperty("DropInPaths").stream())
            .filter(path -> !path.isEmpty() && !path.startsWith("/run/systemd/generator"))
            .map(Path::of);
    return Stream.concat(files, dropInFolders(unit))
        .anyMatch(path -> changeTimeOf(path).isAfter(unit.startTime()));
  }

  private Stream<Path> dropInFolders(UnitStatus unit) {
    return unit.id().fileNames().stream().map(name -> bus.unitFolder().resolve(name + ".d"));
  }

  private static List<String> dropInsIn(Path folder) {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(Files::isRegularFile)
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> name.endsWith(".conf") && !name.startsWith("."))
          .toList();
    } catch (IOException | UncheckedIOException _) {
      return List.of();
    }
  }

  private static boolean isSame(Path one, Path other) {
    try {
      return Files.isSameFile(one, other);
    } catch (IOException _) {
      return false;
    }
  }

  /** Uses the ctime, because a package installs files with their original time of modification. */
  private static Instant changeTimeOf(Path path) {
    try {
      return ((FileTime) Files.getAttribute(path, "unix:ctime")).toInstant();
    } catch (IOException _) {
      return Instant.EPOCH;
    }
  }
}
