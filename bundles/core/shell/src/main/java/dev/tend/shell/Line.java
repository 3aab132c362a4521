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
final class Line {
  /** A command with its arguments as plain words. */
  record Call(String command, List<String> words) {}

  /**
   * Text for Gogo, in which the key of each call stands for that call.
   *
   * @param strangers the words that stand where a command should, and name none
   */
  record Statement(String text, Map<String, Call> calls, List<String> strangers) {}

  private static final Pattern COMMAND = Pattern.compile("[\\w:.-]++(?=$|[\\s;|&>])(?!\\s+=\\s)");
  private static final Pattern RESOURCE = Pattern.compile("[\\w.:-]++\\[");
  private static final Pattern AFTER_ARGUMENTS = Pattern.compile("[;|\\n#]|&&|\\d?>");

  private final String text;
  private final Vocabulary vocabulary;
  private int at;

  private Line(String text, Vocabulary vocabulary) {
    this.text = text;
    this.vocabulary = vocabulary;
  }

  static List<Statement> read(String text, Vocabulary vocabulary) throws Failure {
    Line line = new Line(text, vocabulary);
    List<Statement> statements = new ArrayList<>();
    while (line.at < text.length()) {
      Statement statement = line.statement();
      if (!statement.text.isBlank()) {
        statements.add(statement);
      }
    }
    return statements;
  }

  /** How to type the word so that it is read back as it is. */
  static String spell(String word) {
    Line line = new Line(word + " x]", new Vocabulary(new TreeSet<>()));
    boolean safe = line.resourceEnd() == word.length() || word.matches("[\\w/.:=,@%+-]+");
    return safe ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  private Statement statement() throws Failure {
    StringBuilder gogo = new StringBuilder();
    Map<String, Call> calls = new LinkedHashMap<>();
    List<String> strangers = new ArrayList<>();
    while (true) {
      skipBlanks();
      Matcher name = here(COMMAND);
      if (name.lookingAt() && vocabulary.resolve(name.group()).isEmpty()) {
        strangers.add(name.group());
      }
      Optional<Call> call = call();
      if (call.isPresent()) {
        String key = "tend_call_" + calls.size();
        calls.put(key, call.get());
        gogo.append(key).append(' ');
      }
      gogo.append(gogoText());
      int start = at;
      // A failure ends the line, so a semicolon means the same as "&&".
      if (!(take("||") || take("|&") || take("|"))) {
        at += text.startsWith("&&", at) ? 2 : 1;
        return new Statement(gogo.toString().strip(), calls, strangers);
      }
      gogo.append(text, start, at).append(' ');
    }
  }

  private Optional<Call> call() throws Failure {
    Matcher name = here(COMMAND);
    Optional<String> command =
        name.lookingAt() ? vocabulary.resolvePlain(name.group()) : Optional.empty();
    if (command.isEmpty()) {
      return Optional.empty();
    }
    at = name.end();
    List<String> words = new ArrayList<>();
    for (skipBlanks(); at < text.length() && !here(AFTER_ARGUMENTS).lookingAt(); skipBlanks()) {
      words.add(word());
    }
    return Optional.of(new Call(command.get(), words));
  }

  private String word() throws Failure {
    int end = resourceEnd();
    if (end >= 0) {
      String resource = text.substring(at, end);
      at = end;
      return resource;
    }
    StringBuilder word = new StringBuilder();
    while (!endsWord(at)) {
      char c = text.charAt(at++);
      if (c == '\'' || c == '"') {
        quoted(c, word);
      } else {
        word.append(c == '\\' && at < text.length() ? text.charAt(at++) : c);
      }
    }
    return word.toString();
  }

  /** Where the {@code kind[name]} that starts here ends, whatever its name holds; or else -1. */
  private int resourceEnd() {
    if (here(RESOURCE).lookingAt()) {
      int depth = 0;
      for (int i = at; i < text.length() && text.charAt(i) != '\n'; i++) {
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
    while (at < text.length()) {
      char c = text.charAt(at++);
      if (c == quote) {
        return;
      }
      boolean escapes =
          quote == '"' && c == '\\' && at < text.length() && "\"\\$".indexOf(text.charAt(at)) >= 0;
      word.append(escapes ? text.charAt(at++) : c);
    }
    throw new Failure("a " + quote + " is not closed");
  }

  /** Gogo's own language, up to the next operator that is outside its quotes and brackets. */
  private String gogoText() throws Failure {
    int start = at;
    int depth = 0;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (depth <= 0 && (";|\n".indexOf(c) >= 0 || text.startsWith("&&", at))) {
        break;
      }
      if (depth <= 0 && c == '#' && (at == start || text.charAt(at - 1) == ' ')) {
        String beforeComment = text.substring(start, at);
        at = text.indexOf('\n', at) < 0 ? text.length() : text.indexOf('\n', at);
        return beforeComment;
      }
      at = Math.min(text.length(), at + (c == '\\' ? 2 : 1));
      depth += "([{".indexOf(c) >= 0 ? 1 : ")]}".indexOf(c) >= 0 ? -1 : 0;
      if (c == '\'' || c == '"') {
        quoted(c, new StringBuilder());
      }
    }
    return text.substring(start, at);
  }

  private Matcher here(Pattern pattern) {
    return pattern.matcher(text).region(at, text.length());
  }

  private boolean take(String operator) {
    boolean found = text.startsWith(operator, at);
    at += found ? operator.length() : 0;
    return found;
  }

  private void skipBlanks() {
    while (at < text.length()
        && text.charAt(at) != '\n'
        && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }
}
