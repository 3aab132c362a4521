package dev.tend.service.puppet;

import dev.tend.kit.disk.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder that no other user can enter. */
public record Scratch(Path path) implements AutoCloseable {
  public static Scratch make() throws IOException {
    return new Scratch(Files.createTempDirectory("tend-puppet-"));
  }

  @Override
  public void close() throws IOException {
    Trees.delete(path);
  }
}
