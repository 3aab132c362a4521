package dev.tend.testkit;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Describes folder trees closely enough that any write to them shows. */
final class FolderSnapshot {
  private FolderSnapshot() {}

  static Map<Path, String> of(Path... folders) throws IOException {
    return take("unix:mode,uid,gid,ino,ctime", folders);
  }

  /** Leaves out the inode and its time, in which an exact copy differs from the original. */
  static Map<Path, String> ofSubstance(Path folder) throws IOException {
    return take("unix:mode,uid,gid", folder);
  }

  private static Map<Path, String> take(String attributes, Path... folders) throws IOException {
    Map<Path, String> entries = new TreeMap<>();
    for (Path folder : folders) {
      if (Files.exists(folder)) {
        try (Stream<Path> tree = Files.walk(folder)) {
          for (Path entry : tree.toList()) {
            entries.put(entry, describe(entry, attributes));
          }
        }
      }
    }
    return entries;
  }

  /** The kernel's clock is coarse, so a quick write may show in the content alone. */
  private static String describe(Path entry, String attributes) throws IOException {
    Map<String, Object> facts =
        new TreeMap<>(Files.readAttributes(entry, attributes, NOFOLLOW_LINKS));
    if (Files.isSymbolicLink(entry)) {
      facts.put("target", Files.readSymbolicLink(entry));
    }
    if (Files.isRegularFile(entry, NOFOLLOW_LINKS) && Files.isReadable(entry)) {
      facts.put("content", Arrays.hashCode(Files.readAllBytes(entry)));
    }
    return facts.toString();
  }
}
