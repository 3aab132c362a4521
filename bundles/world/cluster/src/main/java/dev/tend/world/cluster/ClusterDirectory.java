package dev.tend.world.cluster;

import dev.tend.api.world.StoreContext;
import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/**
 * The directory under the prefix that holds this host's state of the cluster, and its server's
 * data.
 */
public record ClusterDirectory(Path home) {
  /** An ad hoc server gets new ports and credentials in each run, so its data is kept apart. */
  public static ClusterDirectory of(StoreContext context) {
    return new ClusterDirectory(
        isAdHoc(context) ? context.folder().resolveSibling("remote") : context.folder());
  }

  /** Whether the server is a lone one that a {@code --remote} run starts for its remote hosts. */
  public static boolean isAdHoc(StoreContext context) {
    return context.options().containsKey("ad-hoc");
  }

  Path stateFile() {
    return home.resolve("cluster.json");
  }

  public Path data() {
    return home.resolve("data");
  }

  /** While this file exists, the server is to become its cluster's only member. */
  public Path recoveryRequest() {
    return home.resolve("recover");
  }

  public boolean holdsMember() {
    return Files.isDirectory(data().resolve("member/wal"));
  }

  public void make() throws IOException {
    Files.createDirectories(
        home, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /**
   * Moves the data to a directory that no server uses, in place of any that was moved there before.
   */
  public void setDataAside() throws IOException {
    Path aside = home.resolve("data.removed");
    if (Files.exists(data())) {
      FileTrees.delete(aside);
      Files.move(data(), aside);
    }
  }
}
