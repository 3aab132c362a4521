package dev.tend.world.cluster;

import dev.tend.api.world.StoreContext;
import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The directory that holds what the prefix remembers of its cluster, and its server's data. */
record ClusterDirectory(Path home) {
  /** An ad hoc server gets new ports and credentials in each run, so its data is kept apart. */
  static ClusterDirectory of(StoreContext context) {
    return new ClusterDirectory(
        isAdHoc(context) ? context.folder().resolveSibling("remote") : context.folder());
  }

  /** Whether the server is a lone one that a {@code --remote} run starts for its remote hosts. */
  static boolean isAdHoc(StoreContext context) {
    return context.options().containsKey("ad-hoc");
  }

  Path stateFile() {
    return home.resolve("cluster.json");
  }

  Path data() {
    return home.resolve("data");
  }

  /** While this file exists, the server is to become its cluster's only member. */
  Path recoveryRequest() {
    return home.resolve("recover");
  }

  boolean holdsMember() {
    return Files.isDirectory(data().resolve("member/wal"));
  }

  void make() throws IOException {
    Files.createDirectories(
        home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Moves the data to where no server uses it, in place of any that was moved there before. */
  void setDataAside() throws IOException {
    Path aside = home.resolve("data.removed");
    if (Files.exists(data())) {
      FileTrees.delete(aside);
      Files.move(data(), aside);
    }
  }
}
