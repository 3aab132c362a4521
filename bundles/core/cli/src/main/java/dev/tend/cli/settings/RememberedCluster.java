package dev.tend.cli.settings;

import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** What the command line must know of a prefix's clusters. Their store writes these files. */
record RememberedCluster(Path prefix) {
  private static final String CLUSTER = "world/etcd/cluster.json";
  private static final String OF_REMOTE_HOSTS = "world/remote/cluster.json";

  boolean exists() {
    return Files.exists(prefix.resolve(CLUSTER));
  }

  /** The {@code --hostname} with which the prefix last took part. */
  Optional<String> hostname() {
    return field(prefix.resolve(CLUSTER), "hostname");
  }

  /** Whether the prefix's own graph has been applied in the World of {@code --remote}. */
  boolean hasSharedWithRemoteHosts() {
    Path file = prefix.resolve(OF_REMOTE_HOSTS);
    return Files.exists(file) && field(file, "own-graph").isPresent();
  }

  private static Optional<String> field(Path file, String name) {
    try {
      JsonObject json = JsonObject.parse(Files.readAllBytes(file));
      return json.has(name) ? Optional.of(json.text(name)) : Optional.empty();
    } catch (IOException _) {
      // The store reads the file too, and reports what is wrong with it.
      return Optional.empty();
    }
  }
}
