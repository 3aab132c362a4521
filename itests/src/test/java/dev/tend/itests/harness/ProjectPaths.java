package dev.tend.itests.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The paths of the checkout and of the built distribution. */
public final class ProjectPaths {
  public static final Path ROOT = Path.of(System.getProperty("tend.root"));
  public static final Path DISTRIBUTION = ROOT.resolve("distribution/target/tend");

  private ProjectPaths() {}

  /** The jars that every Tend starts with. */
  public static List<Path> coreBundles() throws IOException {
    try (Stream<Path> jars = Files.list(DISTRIBUTION.resolve("lib/core"))) {
      return jars.sorted().toList();
    }
  }

  public static Path coreBundle(String artifact) throws IOException {
    return coreBundles().stream()
        .filter(jar -> jar.getFileName().toString().matches(artifact + "-\\d.*"))
        .findFirst()
        .orElseThrow();
  }
}
