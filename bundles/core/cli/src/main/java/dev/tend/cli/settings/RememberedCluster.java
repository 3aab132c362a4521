package dev.tend.cli.settings;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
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
    try (JsonParser json = new JsonFactory().createParser(file.toFile())) {
      for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING && name.equals(json.currentName())) {
          return Optional.of(json.getText());
        }
      }
    } catch (IOException _) {
      // The store reads the file too, and reports what is wrong with it.
    }
    return Optional.empty();
  }
}
