package dev.tend.shell;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.apache.felix.service.command.CommandSession;

/** The commands that are installed, each named {@code scope:function}. */
record InstalledCommands(SortedSet<String> commands) {
  /** Where a name without a scope is looked for first. */
  static final List<String> FIRST_SCOPES = List.of("tend", "gapi", "felix", "gogo");

  private static final Set<String> FELIX_SCOPES = Set.of("felix", "gogo", "osgi", "scr");

  static InstalledCommands of(CommandSession session) {
    SortedSet<String> commands = new TreeSet<>();
    for (Object name : (Collection<?>) session.get(".commands")) {
      // Gogo keeps the names of commands whose bundles have gone.
      if (session.get(name.toString()) != null) {
        commands.add(name.toString());
      }
    }
    return new InstalledCommands(commands);
  }

  /** The whole name of the command that a word stands for. */
  Optional<String> resolve(String word) {
    String typed = word.toLowerCase(Locale.ROOT);
    for (String scope : FIRST_SCOPES) {
      if (commands.contains(scope + ":" + typed)) {
        return Optional.of(scope + ":" + typed);
      }
    }
    return commands.stream()
        .filter(name -> name.equals(typed) || name.endsWith(":" + typed))
        .findFirst();
  }

  /** The same, for a command whose arguments are plain words: any but those of Felix. */
  Optional<String> resolveUnlessFelix(String word) {
    return resolve(word)
        .filter(name -> !FELIX_SCOPES.contains(name.substring(0, name.indexOf(':'))));
  }

  /** Every name, with its scope and without. */
  SortedSet<String> names() {
    SortedSet<String> spellings = new TreeSet<>(commands);
    commands.forEach(name -> spellings.add(name.substring(name.indexOf(':') + 1)));
    return spellings;
  }
}
