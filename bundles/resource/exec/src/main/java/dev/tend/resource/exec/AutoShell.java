package dev.tend.resource.exec;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a command starts under {@code auto_shell}, which is how Puppet starts one. */
final class AutoShell {
  static final String SHELL = "/bin/sh";

  /** The status with which a shell says that it found no such program. */
  static final int NOT_FOUND = 127;

  private static final Pattern SYNTAX = Pattern.compile("[*?{}\\[\\]<>()~&|\\\\$;'`\"\\n#]");

  /** Some systems have programs of these names, which are of no use outside a shell. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "alias|bg|cd|command|fc|fg|getopts|hash|jobs|read|type|ulimit|umask|unalias|wait");

  private static final Pattern FIRST_WORD = Pattern.compile("\"([^\"]+)\"|'([^']+)'|(\\S*)");
  private static final int HEAD = 80;

  private AutoShell() {}

  static boolean isNeededFor(String text) {
    return SYNTAX.matcher(text).find() || BUILT_IN.matcher(programOf(text)).matches();
  }

  static String programOf(String text) {
    Matcher word = FIRST_WORD.matcher(text.stripLeading());
    var _ = word.lookingAt();
    return Stream.of(word.group(1), word.group(2), word.group(3))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse("");
  }

  static Optional<Path> find(String program, ExecSpec spec) {
    String search =
        spec.env().getOrDefault("PATH", System.getenv().getOrDefault("PATH", "/usr/bin:/bin"));
    Path folder = spec.cwd().orElse(Path.of("")).toAbsolutePath();
    try {
      return Stream.of((program.contains("/") ? "" : search).split(":", -1))
          .map(entry -> folder.resolve(entry).resolve(program))
          .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
          .findFirst();
    } catch (InvalidPathException _) {
      return Optional.empty();
    }
  }

  /** Whether it is text with no {@code #!} line, which the kernel would refuse. */
  static boolean isBareScript(Path program) {
    try (InputStream in = Files.newInputStream(program)) {
      String head = new String(in.readNBytes(HEAD), StandardCharsets.ISO_8859_1);
      return !head.startsWith("#!") && !head.contains("\0");
    } catch (IOException _) {
      return false;
    }
  }
}
