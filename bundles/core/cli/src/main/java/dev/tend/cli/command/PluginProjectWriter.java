package dev.tend.cli.command;

import dev.tend.api.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Fills in the templates under the distribution's {@code share/scaffold}: all of them, or none. */
final class PluginProjectWriter {
  private final Path home;
  private final String pluginType;
  private final String name;
  private final String className;
  private final Deque<Path> created = new ArrayDeque<>();

  PluginProjectWriter(Path home, String pluginType, String name) {
    this.home = home;
    this.pluginType = pluginType;
    this.name = name;
    // The suffix keeps the class's name from clashing with one of Java or of the API.
    className =
        Arrays.stream(name.split("[_-]+"))
            .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
            .collect(Collectors.joining("", "", pluginType.equals("gapi") ? "Gapi" : "Kind"));
  }

  void writeTo(Path folder) throws IOException {
    try {
      if (!Files.exists(folder, LinkOption.NOFOLLOW_LINKS)) {
        makeFolder(folder);
      }
      // This comes second because a path such as new/../old can be resolved only once new exists.
      requireEmpty(folder);
      for (String part : List.of("common", pluginType)) {
        copy(home.resolve("share/scaffold").resolve(part), folder);
      }
      Files.createSymbolicLink(folder.resolve(".tend"), home);
    } catch (IOException e) {
      for (Path path : created) {
        Files.deleteIfExists(path);
      }
      throw e instanceof Failure
          ? e
          : new Failure("cannot write " + folder + ": " + Failure.reasonOf(e));
    }
  }

  private static void requireEmpty(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new Failure(folder + " is not a folder; name one that is new or empty");
    }
    try (Stream<Path> entries = Files.list(folder)) {
      if (entries.findAny().isPresent()) {
        throw new Failure(folder + " is not empty; name a folder that is new or empty");
      }
    }
  }

  private void copy(Path templates, Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(templates)) {
      for (Path template : tree.filter(Files::isRegularFile).toList()) {
        Path file = folder.resolve(fill(templates.relativize(template).toString()));
        String text = fill(Files.readString(template));
        makeFolder(file.resolveSibling(""));
        created.push(
            Files.createFile(file, mode(text.startsWith("#!") ? "rwxr-xr-x" : "rw-r--r--")));
        Files.writeString(file, text, StandardOpenOption.WRITE);
      }
    }
  }

  private void makeFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      makeFolder(folder.resolveSibling(""));
    }
    // A path that ends in . or .. exists as soon as its parent does.
    if (!Files.isDirectory(folder)) {
      created.push(Files.createDirectory(folder, mode("rwxr-xr-x")));
    }
  }

  /** Whatever the umask, others cannot write, since Tend refuses a jar in such a folder. */
  private static FileAttribute<?> mode(String permissions) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions));
  }

  private String fill(String template) {
    return template
        .replace("@NAME@", name)
        .replace("@CLASS@", className)
        .replace("@SORT@", pluginType);
  }
}
