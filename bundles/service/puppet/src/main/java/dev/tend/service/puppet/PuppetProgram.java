package dev.tend.service.puppet;

import dev.tend.api.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the {@code puppet} command. */
public final class PuppetProgram {
  /** Puppet's own packages put it here, and the PATH of a service lacks this folder. */
  private static final String VENDORS_FOLDER = "/opt/puppetlabs/bin";

  private PuppetProgram() {}

  public static Optional<Path> find() {
    String folders = Objects.requireNonNullElse(System.getenv("PATH"), "/usr/bin");
    return Stream.of((folders + ":" + VENDORS_FOLDER).split(":"))
        .filter(folder -> folder.startsWith("/"))
        .map(folder -> Path.of(folder, "puppet"))
        .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
        .findFirst();
  }

  public static Path require() throws Failure {
    return find()
        .orElseThrow(() ->
            new Failure("Puppet is not installed; install the package puppet-agent").untouched());
  }
}
