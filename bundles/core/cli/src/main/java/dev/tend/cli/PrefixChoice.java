package dev.tend.cli;

import dev.tend.api.Failure;
import dev.tend.cli.show.Console;
import dev.tend.kit.disk.Trees;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The prefix that the flags ask for. Closing it deletes a temporary one. */
final class PrefixChoice implements AutoCloseable {
  private final Path path;
  private final boolean temporary;

  private PrefixChoice(Path path, boolean temporary) {
    this.path = path;
    this.temporary = temporary;
  }

  static PrefixChoice of(Arguments arguments, Console console) throws IOException {
    arguments.refuseTogether(Flag.PREFIX, Flag.TMP_PREFIX);
    if (!arguments.has(Flag.TMP_PREFIX)) {
      Path path = named(arguments);
      if (!arguments.has(Flag.ALLOW_TMP_PREFIX) || canBeWritten(path)) {
        return new PrefixChoice(path, false);
      }
      console.warn("the prefix " + path + " cannot be written, so a temporary one is used");
    }
    return temporary(arguments);
  }

  static PrefixChoice temporary(Arguments arguments) throws Failure {
    Path parent = Path.of(arguments.variable("TMPDIR").orElse("/tmp"));
    try {
      return new PrefixChoice(Files.createTempDirectory(parent, "tend-prefix-"), true);
    } catch (IOException e) {
      throw new Failure(
          "cannot make a temporary prefix in "
              + parent
              + "; set TMPDIR to a folder that can be written");
    }
  }

  /** The prefix by flag, environment or default. It may not exist. */
  static Path named(Arguments arguments) throws IOException {
    Optional<Path> given = arguments.path(Flag.PREFIX);
    return (given.isPresent() ? given.get() : usual(arguments)).toAbsolutePath();
  }

  private static Path usual(Arguments arguments) throws IOException {
    if (Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0)) {
      return Path.of("/var/lib/tend");
    }
    String state = arguments.variable("XDG_STATE_HOME").orElse("");
    String home = arguments.variable("HOME").orElse(System.getProperty("user.home"));
    return state.startsWith("/") ? Path.of(state, "tend") : Path.of(home, ".local/state/tend");
  }

  /** Finds out by trying, since root passes every test of permissions and may still be refused. */
  private static boolean canBeWritten(Path path) {
    try {
      return Files.isWritable(Files.isDirectory(path) ? path : Files.createDirectories(path));
    } catch (IOException e) {
      return false;
    }
  }

  Path path() {
    return path;
  }

  @Override
  public void close() throws IOException {
    if (temporary) {
      Trees.delete(path);
    }
  }
}
