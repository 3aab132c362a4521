package dev.tend.linux.process;

import dev.tend.api.Failure;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds a program as a shell would, but on the command's PATH and from the command's folder. */
final class ProgramSearch {
  static final String SYSTEM_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

  private ProgramSearch() {}

  /** Finds one of the system's own tools, where no command's PATH has a say. */
  static Path tool(String name) throws Failure {
    try {
      return find(name, "/usr/bin:/bin:/usr/sbin:/sbin", Path.of("/"));
    } catch (Failure missing) {
      throw new Failure("Tend needs " + name + " for this; install util-linux and coreutils");
    }
  }

  static Path find(String name, String searchPath, Path folder) throws Failure {
    if (name.contains("/")) {
      return requireExecutable(folder.resolve(name));
    }
    Path unusable = null;
    for (String entry : searchPath.split(":", -1)) {
      Path candidate = folder.resolve(entry).resolve(name);
      if (Files.isRegularFile(candidate)) {
        if (Files.isExecutable(candidate)) {
          return candidate;
        }
        unusable = unusable == null ? candidate : unusable;
      }
    }
    if (unusable == null) {
      throw new Failure("no such program on the PATH; install it, or give its full path");
    }
    return requireExecutable(unusable);
  }

  private static Path requireExecutable(Path program) throws Failure {
    if (Files.notExists(program)) {
      throw new Failure("no such file");
    }
    if (Files.isDirectory(program)) {
      throw new Failure("it is a folder");
    }
    if (!Files.isExecutable(program)) {
      throw new Failure(program + " is not executable; check its mode");
    }
    return program;
  }
}
