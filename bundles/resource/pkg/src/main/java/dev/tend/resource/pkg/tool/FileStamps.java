package dev.tend.resource.pkg.tool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Tells whether and when files have changed, without reading them. */
final class FileStamps {
  private FileStamps() {}

  /** Text that differs once any of the files is written, replaced, made or deleted. */
  static String of(List<Path> files) throws IOException {
    StringBuilder stamp = new StringBuilder();
    for (Path file : files) {
      try {
        BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
        if (!found.isDirectory()) {
          stamp.append(file).append(found.fileKey()).append(found.lastModifiedTime());
          stamp.append(found.size()).append('\n');
        }
      } catch (NoSuchFileException _) {
        // A missing file adds nothing to the stamp.
      }
    }
    return stamp.toString();
  }

  /** The latest value of a time attribute, such as "ctime", among the files. */
  static FileTime latest(List<Path> files, String time) throws IOException {
    FileTime latest = FileTime.fromMillis(0);
    for (Path file : files) {
      try {
        if (Files.getAttribute(file, "unix:" + time) instanceof FileTime found
            && found.compareTo(latest) > 0) {
          latest = found;
        }
      } catch (NoSuchFileException _) {
        // A missing file has no time.
      }
    }
    return latest;
  }

  /** Each path, and after a folder its entries in order. */
  static List<Path> withChildren(List<Path> paths) throws IOException {
    List<Path> all = new ArrayList<>();
    for (Path path : paths) {
      all.add(path);
      if (Files.isDirectory(path)) {
        try (Stream<Path> children = Files.list(path)) {
          children.sorted().forEach(all::add);
        }
      }
    }
    return all;
  }
}
