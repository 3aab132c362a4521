package dev.tend.control.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What can be asked of the World's strings, and with which words. */
enum WorldVerb {
  GET(1, 1, "KEY [--host NAME] [--json]"),
  SET(2, 2, "KEY VALUE [--if OLD | --if-missing] [--json]"),
  RM(1, 1, "KEY [--if OLD] [--json]"),
  LS(0, 1, "[PREFIX] [--json]");

  final int minArguments;
  final int maxArguments;
  private final String arguments;

  WorldVerb(int minArguments, int maxArguments, String arguments) {
    this.minArguments = minArguments;
    this.maxArguments = maxArguments;
    this.arguments = arguments;
  }

  static WorldVerb named(String word) throws Failure {
    List<String> words = Stream.of(values()).map(WorldVerb::word).toList();
    if (!words.contains(word)) {
      throw new Failure("world has no command \"" + word + "\"" + Spelling.hint(word, words));
    }
    return values()[words.indexOf(word)];
  }

  private String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean takes(String flag) {
    return List.of(arguments.split("[\\[\\] |]+", -1)).contains(flag);
  }

  Failure usageError(String mistake) {
    return new Failure(mistake + "; " + word() + " takes " + arguments);
  }
}
