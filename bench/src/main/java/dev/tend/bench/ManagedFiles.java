package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The files that a tool must make: one line each, mode 0640, a hundred in a folder. */
record ManagedFiles(Path root, int size) {
  static final String LINE = "managed content";
  private static final int PER_FOLDER = 100;
  private static final Set<PosixFilePermission> MODE = PosixFilePermissions.fromString("rw-r-----");

  /** Files in a new folder below this one. */
  static ManagedFiles under(Path folder, int size) throws IOException {
    return new ManagedFiles(Files.createDirectory(folder.resolve("tree")), size);
  }

  List<Path> folders() {
    return IntStream.range(0, Math.ceilDiv(size, PER_FOLDER))
        .mapToObj(i -> root.resolve("d" + i))
        .toList();
  }

  List<Path> files() {
    return IntStream.range(0, size)
        .mapToObj(i -> root.resolve("d" + i / PER_FOLDER + "/f" + i))
        .toList();
  }

  /** Tend's graph for the tree. */
  String graph() {
    String file = "  - name: %s\n    content: \"%s\\n\"\n    mode: 0640\n";
    return "graph: bench\nresources:\n  file:\n" + describe("  - name: %s/\n", file);
  }

  /** Formats each folder's path, and then each file's path with its line. */
  String describe(String folderFormat, String fileFormat) {
    StringBuilder text = new StringBuilder();
    folders().forEach(folder -> text.append(folderFormat.formatted(folder)));
    files().forEach(file -> text.append(fileFormat.formatted(file, LINE)));
    return text.toString();
  }

  /** Makes the tree without a tool. */
  void fill() throws IOException {
    for (Path folder : folders()) {
      Files.createDirectories(folder);
    }
    for (Path file : files()) {
      Files.setPosixFilePermissions(Files.writeString(file, LINE + "\n"), MODE);
    }
  }

  /** Throws unless every file is right. Returns what would differ if any were rewritten. */
  List<String> verify() throws IOException {
    List<String> versions = new ArrayList<>();
    for (Path file : files()) {
      PosixFileAttributes found = Files.readAttributes(file, PosixFileAttributes.class);
      if (!found.permissions().equals(MODE) || !Files.readString(file).equals(LINE + "\n")) {
        throw new IOException(file + " is wrong");
      }
      versions.add(found.fileKey() + " " + found.lastModifiedTime());
    }
    return versions;
  }
}
