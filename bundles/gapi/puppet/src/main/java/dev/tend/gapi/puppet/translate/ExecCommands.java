package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the commands of one Exec, as its provider would run them. */
final class ExecCommands {
  private static final Pattern PROGRAM = Pattern.compile("\"([^\"]+)\"|'([^']+)'|([^ ]*)");

  /** In a list of one word, Puppet takes the whole word as the program's name. */
  private static final Pattern PLAIN_WORD = Pattern.compile("[\\w/.,:+@%-]+");

  private final AttributeReader resource;
  private final boolean inShell;
  private boolean searches;

  ExecCommands(AttributeReader resource) throws Untranslatable {
    this.resource = resource;
    inShell = resource.allowOnly("provider", "posix", "shell").equals("shell");
  }

  /** Whether Puppet would look for any of the programs read so far on the resource's path. */
  boolean searchesPath() {
    return searches;
  }

  /** An attribute that is one command: text, or a program and its arguments. */
  Optional<Object> one(String attribute) throws Untranslatable, InvalidGraphException {
    Object given = resource.evenIfSensitive(attribute).orElse(null);
    return given == null ? Optional.empty() : Optional.of(convert(attribute, given));
  }

  /** An attribute in which a list is several commands. */
  List<Object> several(String attribute) throws Untranslatable, InvalidGraphException {

    List<Object> commands = new ArrayList<>();
    for (Object command : CatalogItem.asList(resource.evenIfSensitive(attribute))) {
      commands.add(convert(attribute, command));
    }
    return commands;
  }

  Object convert(String attribute, Object command) throws Untranslatable, InvalidGraphException {
    if (command instanceof String text && !text.isBlank()) {
      if (inShell) {
        return List.of("/bin/sh", "-c", word(attribute, text));
      }
      Matcher first = PROGRAM.matcher(text);
      var _ = first.lookingAt();
      String program = first.group(3) != null ? first.group() : text.substring(1, first.end() - 1);
      checkProgram(attribute, program);
      return word(attribute, text);
    }
    if (inShell
        || !(command instanceof List<?> items)
        || items.isEmpty()
        || !(items.getFirst() instanceof String program)
        || (items.size() == 1 && !PLAIN_WORD.matcher(program).matches())) {
      throw resource.unsupported(attribute);
    }
    checkProgram(attribute, program);
    List<Value> words = new ArrayList<>();
    for (Object item : items) {
      words.add(word(attribute, item));
    }
    return words;
  }

  private void checkProgram(String attribute, String program)
      throws Untranslatable, InvalidGraphException {
    boolean qualified = program.startsWith("/");
    if (!qualified && !resource.has("path")) {
      throw resource.refusal(
          "%s is not qualified and no path was specified; give the program's full path, or set path"
              .formatted(
                  resource.item.isSensitive(attribute) ? "its " + attribute : "'" + program + "'"));
    }
    boolean hasBreak = program.contains("\n") || program.contains("\t");
    if (program.isBlank() || hasBreak || (!qualified && program.contains("/"))) {
      throw new Untranslatable(
          "its " + attribute + " does not begin with a program's name or full path");
    }
    searches |= !qualified;
  }

  private Value word(String attribute, Object word) throws Untranslatable {
    if (!(word instanceof String || word instanceof Number) || word.toString().contains("\0")) {
      throw resource.unsupported(attribute);
    }
    return new Value.Text(
        word.toString(), resource.item.isSensitive(attribute), resource.item.place());
  }
}
