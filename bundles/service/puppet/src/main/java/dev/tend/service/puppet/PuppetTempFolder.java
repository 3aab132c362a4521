package dev.tend.service.puppet;

import dev.tend.kit.disk.FileTrees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that no other user can enter. */
public record PuppetTempFolder(Path path) implements AutoCloseable {
  public static PuppetTempFolder make() throws IOException {
    return new PuppetTempFolder(Files.createTempDirectory("tend-puppet-"));
  }

  @Override
  public void close() throws IOException {
    FileTrees.delete(path);
  }
}
