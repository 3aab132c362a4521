package dev.tend.testkit;

import dev.tend.api.graph.ResourceId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The temporary folders of one test. They are deleted when it ends. */
public final class Sandbox {
  private final Path home;
  private final ResourceId id;

  Sandbox(Path home, String kind) throws IOException {
    this.home = home.toRealPath();
    id = new ResourceId(kind, "sample");
    Files.createDirectory(folder());
  }

  /** A folder that starts empty, for whatever the plugin manages or reads. */
  public Path folder() {
    return home.resolve("folder");
  }

  /** A path in {@link #folder}. */
  public Path path(String name) {
    return folder().resolve(name);
  }

  /** What {@link dev.tend.api.kind.Context#privateFolder} gives the resource under test. */
  public Path privateFolder() {
    return prefix().resolve("pgraph").resolve(id.kind().replace(":", "%3a")).resolve(id.name());
  }

  ResourceId id() {
    return id;
  }

  Path prefix() {
    return home.resolve("prefix");
  }
}
