package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.TextDecoder;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What the command line says: the graph's file, then flags with their values.
 *
 * @param here whether the graph is for this machine even if it names remote hosts
 */
record YamlArguments(
    Path graph,
    YamlNode.Mapping vars,
    List<Path> varsFiles,
    @Nullable Path inventory,
    @Nullable Path facts,
    boolean here) {
  private static final List<String> FLAGS =
      List.of("--var", "--vars-file", "--inventory", "--facts");

  static YamlArguments parse(List<String> words) throws InvalidGraphException {
    if (words.isEmpty() || words.getFirst().isEmpty()) {
      throw usageError("no graph is named; give a YAML or JSON file");
    }
    Map<String, YamlNode.Entry> vars = new LinkedHashMap<>();
    List<Path> varsFiles = new ArrayList<>();
    Path inventory = null;
    Path facts = null;
    boolean here = false;
    for (int i = 1; i < words.size(); i++) {
      String flag = words.get(i);
      if (flag.equals("--here")) {
        here = true;
        continue;
      } else if (!FLAGS.contains(flag)) {
        throw usageError("a YAML graph takes no argument " + flag + Spelling.hint(flag, FLAGS));
      } else if (i + 1 == words.size() || words.get(i + 1).isEmpty()) {
        throw usageError(flag + " needs a value");
      }
      String value = words.get(++i);
      switch (flag) {
        case "--var" -> {
          YamlNode.Entry variable = parseVariable(value);
          vars.put(variable.key(), variable);
        }
        case "--vars-file" -> varsFiles.add(path(value));
        case "--inventory" -> inventory = path(value);
        default -> facts = path(value);
      }
    }
    return new YamlArguments(
        path(words.getFirst()),
        new YamlNode.Mapping(vars, Place.NOWHERE),
        varsFiles,
        inventory,
        facts,
        here);
  }

  /**
   * The same, with symbolic links in the path of the graph's folder resolved. If such a link is
   * swapped later, no load mixes files of two folders, and the graph in force keeps its own {@code
   * source} files.
   */
  YamlArguments withRealFolder() {
    Path folder = graph.toAbsolutePath().getParent();
    try {
      Path real = folder == null ? null : folder.toRealPath();
      if (folder == null || real == null || real.equals(folder.normalize())) {
        return this;
      }
      return withPaths(file ->
          file.toAbsolutePath().startsWith(folder)
              ? real.resolve(folder.relativize(file.toAbsolutePath()))
              : file);
    } catch (IOException reportedByTheLoad) {
      return this;
    }
  }

  /** The same, with paths relative to the working folder. */
  YamlArguments relativeToWorkingFolder() {
    Path workingFolder = Path.of("").toAbsolutePath();
    return withPaths(file -> workingFolder.relativize(file.toAbsolutePath().normalize()));
  }

  private YamlArguments withPaths(UnaryOperator<Path> change) {
    List<Path> changed = varsFiles.stream().map(change).toList();
    return new YamlArguments(
        change.apply(graph),
        vars,
        changed,
        inventory == null ? null : change.apply(inventory),
        facts,
        here);
  }

  private static YamlNode.Entry parseVariable(String setting) throws InvalidGraphException {
    int equals = setting.indexOf('=');
    if (equals < 1) {
      throw usageError("--var takes NAME=VALUE, as in --var port=8080");
    }
    String name = setting.substring(0, equals);
    if (setting.indexOf(TextDecoder.REPLACEMENT) >= 0) {
      throw usageError("--var " + name + " is not UTF-8 text; convert it, as with iconv");
    } else if (name.contains(".")) {
      throw usageError(
          "--var sets a whole variable, not a part like " + name + "; use --vars-file");
    }
    String text = setting.substring(equals + 1);
    YamlNode value =
        text.isEmpty()
            ? new YamlNode.IncompleteText(
                Place.NOWHERE, "--var " + setting + " gives no value; is a shell variable unset?")
            : YamlNode.Scalar.plain(text, Place.NOWHERE);
    return new YamlNode.Entry(name, Place.NOWHERE, value);
  }

  private static Path path(String name) throws InvalidGraphException {
    return InputFiles.resolveSibling(Place.NOWHERE, name);
  }

  private static InvalidGraphException usageError(String message) {
    return new InvalidGraphException(Place.NOWHERE, message);
  }
}
