package dev.tend.resource.user;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A home folder that useradd has filled from /etc/skel. */
record SkeletonHome(Path path, Disk disk) {
  private static final Path SKELETON = Path.of("/etc/skel");

  /** Removes it if it holds only unchanged copies from /etc/skel. Returns whether it is gone. */
  boolean removeIfUnused() throws IOException, InterruptedException {
    String name = String.valueOf(path.getFileName());
    try (Entry above = disk.follow(path.resolveSibling(".").normalize()).orElse(null)) {
      if (!(above instanceof Folder parent)) {
        return true;
      }
      // The first walk only looks, so that a home is removed whole or not at all.
      boolean gone = walk(parent, name, SKELETON, false) && walk(parent, name, SKELETON, true);
      parent.sync();
      return gone;
    }
  }

  private boolean walk(Folder parent, String name, Path original, boolean remove)
      throws IOException {
    try (Entry copy = parent.find(name).orElse(null)) {
      if (copy == null) {
        return true;
      }
      if (copy.status().mount() != parent.status().mount()) {
        return false;
      }
      if (copy instanceof Folder folder) {
        if (!original.equals(SKELETON) && !Files.isDirectory(original, NOFOLLOW_LINKS)) {
          return false;
        }
        for (String child : folder.names()) {
          if (!UTF_8.newEncoder().canEncode(child)
              || !walk(folder, child, original.resolve(child), remove)) {
            return false;
          }
        }
      } else if (!isCopy(copy, original)) {
        return false;
      }
    }
    if (remove) {
      parent.remove(name);
    }
    return true;
  }

  private static boolean isCopy(Entry copy, Path original) throws IOException {
    if (copy.status().type() == Status.Type.LINK) {
      return Files.isSymbolicLink(original)
          && Files.readSymbolicLink(original).toString().equals(copy.target());
    }
    if (copy.status().type() != Status.Type.FILE
        || !Files.isRegularFile(original, NOFOLLOW_LINKS)
        || Files.size(original) != copy.status().size()) {
      return false;
    }
    try (InputStream in = copy.read()) {
      return Arrays.equals(in.readAllBytes(), Files.readAllBytes(original));
    }
  }
}
