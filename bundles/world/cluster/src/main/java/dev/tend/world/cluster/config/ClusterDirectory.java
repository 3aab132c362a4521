package dev.tend.world.cluster.config;

import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** Where this host's server keeps its data, under the store's folder. */
public record ClusterDirectory(Path home) {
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

  /** Puts the data where no server looks, in place of what was there. */
  public void setDataAside() throws IOException {
    Path aside = home.resolve("data.removed");
    if (Files.exists(data())) {
      FileTrees.delete(aside);
      Files.move(data(), aside);
    }
  }
}
