package dev.tend.shell;

import dev.tend.api.Failure;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits what was typed into statements for Gogo. Gogo would take {@code file[/etc/motd]} for a
 * pattern, {@code $HOME} for a variable and {@code 1.10} for a number, so the arguments of Tend's
 * commands are read here, as a POSIX shell without expansions would, and never pass through it.
 */
final class ShellLineParser {
  /** A command with its arguments as plain words. */
  record Call(String command, List<String> words) {}

  /**
   * Text for Gogo, in which the key of each call stands for that call.
   *
   * @param unknownCommands the words that stand where a command should, and name none
   */
  record Statement(String text, Map<String, Call> calls, List<String> unknownCommands) {}

  private static final Pattern COMMAND = Pattern.compile("[\\w:.-]++(?=$|[\\s;|&>])(?!\\s+=\\s)");
  private static final Pattern RESOURCE = Pattern.compile("[\\w.:-]++\\[");
  private static final Pattern AFTER_ARGUMENTS = Pattern.compile("[;|\\n#]|&&|\\d?>");

  private final String text;
  private final InstalledCommands installed;
  private int position;

  private ShellLineParser(String text, InstalledCommands installed) {
    this.text = text;
    this.installed = installed;
  }

  static List<Statement> parse(String text, InstalledCommands installed) throws Failure {
    ShellLineParser line = new ShellLineParser(text, installed);
    List<Statement> statements = new ArrayList<>();
    while (line.position < text.length()) {
      Statement statement = line.statement();
      if (!statement.text.isBlank()) {
        statements.add(statement);
      }
    }
    return statements;
  }

  /** How to type the word so that it is read back as it is. */
  static String quote(String word) {
    ShellLineParser line =
        new ShellLineParser(word + " x]", new InstalledCommands(new TreeSet<>()));
    boolean safe = line.resourceEnd() == word.length() || word.matches("[\\w/.:=,@%+-]+");
    return safe ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private Statement statement() throws Failure {
    StringBuilder gogo = new StringBuilder();
    Map<String, Call> calls = new LinkedHashMap<>();
    List<String> unknownCommands = new ArrayList<>();
    while (true) {
      skipBlanks();
      Matcher name = matcherAtPosition(COMMAND);
      if (name.lookingAt()) {
        Optional<String> command = installed.resolveUnlessFelix(name.group());
        if (command.isPresent()) {
          position = name.end();
          String key = "tend_call_" + calls.size();
          calls.put(key, new Call(command.get(), arguments()));
          gogo.append(key).append(' ');
        } else if (installed.resolve(name.group()).isEmpty()) {
          unknownCommands.add(name.group());
        }
      }
      gogo.append(gogoText());
      int start = position;
      // A failure ends the line, so a semicolon means the same as "&&".
      if (!(take("||") || take("|&") || take("|"))) {
        position += text.startsWith("&&", position) ? 2 : 1;
        return new Statement(gogo.toString().strip(), calls, unknownCommands);
      }
      gogo.append(text, start, position).append(' ');
    }
  }

  private List<String> arguments() throws Failure {
    List<String> words = new ArrayList<>();
    skipBlanks();
    while (position < text.length() && !matcherAtPosition(AFTER_ARGUMENTS).lookingAt()) {
      words.add(word());
      skipBlanks();
    }
    return words;
  }

  private String word() throws Failure {
    int end = resourceEnd();
    if (end >= 0) {
      String resource = text.substring(position, end);
      position = end;
      return resource;
    }
    StringBuilder word = new StringBuilder();
    while (!endsWord(position)) {
      char c = text.charAt(position++);
      if (c == '\'' || c == '"') {
        quoted(c, word);
      } else {
        word.append(c == '\\' && position < text.length() ? text.charAt(position++) : c);
      }
    }
    return word.toString();
  }

  /** Where the {@code kind[name]} that starts here ends, whatever its name holds; or else -1. */
  private int resourceEnd() {
    if (matcherAtPosition(RESOURCE).lookingAt()) {
      int depth = 0;
      for (int i = position; i < text.length() && text.charAt(i) != '\n'; i++) {
        depth += text.charAt(i) == '[' ? 1 : text.charAt(i) == ']' ? -1 : 0;
        if (text.charAt(i) == ']' && depth <= 0 && endsWord(i + 1)) {
          return i + 1;
        }
      }
    }
    return -1;
  }

  private boolean endsWord(int index) {
    return index >= text.length()
        || Character.isWhitespace(text.charAt(index))
        || ";|>".indexOf(text.charAt(index)) >= 0
        || text.startsWith("&&", index);
  }

  private void quoted(char quote, StringBuilder word) throws Failure {
    while (position < text.length()) {
      char c = text.charAt(position++);
      if (c == quote) {
        return;
      }
      boolean escapes =
          quote == '"'
              && c == '\\'
              && position < text.length()
              && "\"\\$".indexOf(text.charAt(position)) >= 0;
      word.append(escapes ? text.charAt(position++) : c);
    }
    throw new Failure("a " + quote + " is not closed");
  }

  /** Gogo's own language, up to the next operator that is outside its quotes and brackets. */
  private String gogoText() throws Failure {
    int start = position;
    int depth = 0;
    while (position < text.length()) {
      char c = text.charAt(position);
      if (depth <= 0 && (";|\n".indexOf(c) >= 0 || text.startsWith("&&", position))) {
        break;
      }
      if (depth <= 0 && c == '#' && (position == start || text.charAt(position - 1) == ' ')) {
        String beforeComment = text.substring(start, position);
        position = text.indexOf('\n', position) < 0 ? text.length() : text.indexOf('\n', position);
        return beforeComment;
      }
      position = Math.min(text.length(), position + (c == '\\' ? 2 : 1));
      depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      if (c == '\'' || c == '"') {
        quoted(c, new StringBuilder());
      }
    }
    return text.substring(start, position);
  }

  private Matcher matcherAtPosition(Pattern pattern) {
    return pattern.matcher(text).region(position, text.length());
  }

  private boolean take(String operator) {
    boolean found = text.startsWith(operator, position);
    position += found ? operator.length() : 0;
    return found;
  }

  private void skipBlanks() {
    while (position < text.length()
        && text.charAt(position) != '\n'
        && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
  }
}
