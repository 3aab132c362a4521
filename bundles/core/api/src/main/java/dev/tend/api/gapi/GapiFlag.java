package dev.tend.api.gapi;

import java.util.ArrayList;
import java.util.List;

/**
 * A flag that a {@link Gapi} adds to the commands that read a graph.
 *
 * @param names such as {@code --puppet} and {@code -p}; the first is the one that the GAPI is given
 * @param label what stands for the value in the help, such as {@code FILE}; empty for a switch
 * @param help a sentence for {@code --help}; if empty, the flag is not listed
 * @param namesGraph whether {@code --flag X} means {@code X --gapi NAME}
 */
public record GapiFlag(List<String> names, String label, String help, boolean namesGraph) {
  public GapiFlag {
    names = List.copyOf(names);
    if (names.isEmpty() || !names.getFirst().startsWith("--")) {
      throw new IllegalArgumentException("a flag's first name starts with --, unlike " + names);
    }
    for (String name : names) {
      if (!name.matches("--[a-z][a-z0-9-]*|-[a-zA-Z]")) {
        throw new IllegalArgumentException("a flag is named like --my-flag or -m, not " + name);
      }
    }
    if (namesGraph && label.isEmpty()) {
      throw new IllegalArgumentException(names.getFirst() + " names a graph, so it needs a label");
    }
  }

  /** A flag with a value. Each time that it is typed, the GAPI is given the name and the value. */
  public static GapiFlag withValue(String name, String label, String help) {
    return new GapiFlag(List.of(name), label, help, false);
  }

  /** A switch. The GAPI is given the name alone. */
  public static GapiFlag withoutValue(String name, String help) {
    return new GapiFlag(List.of(name), "", help, false);
  }

  /** A flag that chooses this GAPI. Its value is the first argument, and its name is not given. */
  public static GapiFlag forGraph(String name, String label, String help) {
    return new GapiFlag(List.of(name), label, help, true);
  }

  /** The same flag with one more name. */
  public GapiFlag withAlias(String alias) {
    List<String> all = new ArrayList<>(names);
    all.add(alias);
    return new GapiFlag(all, label, help, namesGraph);
  }
}
