package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code {% for NAMES in LIST if CONDITION %}}, with what its {@code else} gives for no items. */
record ForStatement(String head, int line, List<Statement> body, List<Statement> otherwise)
    implements Statement {
  private static final Pattern HEAD =
      Pattern.compile("(?s)\\s*\\(?(\\w+(?:\\s*,\\s*\\w+)*)\\)?\\s+in\\b(.+)");
  private static final Pattern STRING_BRACKET_OR_IF =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|[(\\[{]|[)\\]}]|\\sif\\b");

  @Override
  public String execute(Interpreter interpreter) {
    interpreter.state().moveToLine(line);
    Matcher parts = HEAD.matcher(head);
    if (!parts.matches()) {
      throw new TemplateException("a loop is written {% for NAME in LIST %}");
    }
    String names = parts.group(1);
    List<Object> items = items(parts.group(2), names, interpreter);
    if (items.isEmpty()) {
      LocalScope scope = new LocalScope(interpreter.locals());
      return interpreter.inScope(scope, () -> interpreter.render(otherwise));
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < items.size(); i++) {
      LocalScope scope = scopeFor(names, items.get(i), interpreter);
      scope.put("loop", loopVariable(items, i));
      SizeLimits.append(text, interpreter.inScope(scope, () -> interpreter.render(body)));
    }
    return text.toString();
  }

  private List<Object> items(String source, String names, Interpreter interpreter) {
    int clause = startOfIfClause(source);
    List<Object> items =
        Conversions.toList(interpreter.evaluate(source.substring(0, clause), line));
    if (clause < source.length()) {
      String condition = source.substring(clause + " if".length());
      Supplier<Boolean> holds = () -> Conversions.isTrue(interpreter.evaluate(condition, line));
      items.removeIf(item -> !interpreter.inScope(scopeFor(names, item, interpreter), holds));
    }
    return items;
  }

  /** Where an {@code if} stands outside quotes and brackets, or else the end. */
  private static int startOfIfClause(String source) {
    int depth = 0;
    for (Matcher found = STRING_BRACKET_OR_IF.matcher(source); found.find(); ) {
      char first = source.charAt(found.start());
      if ("([{".indexOf(first) >= 0) {
        depth++;
      } else if (")]}".indexOf(first) >= 0) {
        depth--;
      } else if (depth == 0 && Character.isWhitespace(first)) {
        return found.start();
      }
    }
    return source.length();
  }

  private LocalScope scopeFor(String names, Object item, Interpreter interpreter) {
    interpreter.state().moveToLine(line);
    interpreter.state().countSteps(5);
    LocalScope scope = new LocalScope(interpreter.locals());
    scope.assign(names, item);
    return scope;
  }

  private static Map<String, Object> loopVariable(List<Object> items, int index) {
    long left = (long) items.size() - index;
    Map<String, Object> loop = new HashMap<>();
    loop.put("index", index + 1L);
    loop.put("index0", (long) index);
    loop.put("revindex", left);
    loop.put("revindex0", left - 1);
    loop.put("first", index == 0);
    loop.put("last", left == 1);
    loop.put("length", (long) items.size());
    if (index > 0) {
      loop.put("previtem", items.get(index - 1));
    }
    if (left > 1) {
      loop.put("nextitem", items.get(index + 1));
    }
    return loop;
  }
}
