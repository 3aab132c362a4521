package dev.tend.world.cluster;

import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where this host's server keeps its data, under the store's folder. */
record DataFolder(Path home) {
  Path path() {
    return home.resolve("data");
  }

  /** While this file exists, the server is to become its cluster's only member. */
  Path recoveryRequest() {
    return home.resolve("recover");
  }

  boolean holdsMember() {
    return Files.isDirectory(path().resolve("member/wal"));
  }

  void make() throws IOException {
    Files.createDirectories(
        home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Puts the data where no server looks, in place of what was there. */
  void setAside() throws IOException {
    Path aside = home.resolve("data.removed");
    if (Files.exists(path())) {
      FileTrees.delete(aside);
      Files.move(path(), aside);
    }
  }
}
