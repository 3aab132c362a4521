package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.util.ObjectTruthValue;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jinja's loop. The library's has neither the {@code if} clause nor {@code else}. */
final class ForStatement implements Tag {
  private static final long serialVersionUID = 1L;
  private static final Pattern HEAD =
      Pattern.compile("(?s)\\s*\\(?(\\w+(?:\\s*,\\s*\\w+)*)\\)?\\s+in\\b(.+)");
  private static final Pattern LANDMARK =
      Pattern.compile("'(?:[^'\\\\]|\\\\.)*+'|\"(?:[^\"\\\\]|\\\\.)*+\"|[(\\[{]|[)\\]}]|\\sif\\b");

  @Override
  public String getName() {
    return "for";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
    Rendering rendering = (Rendering) interpreter;
    Matcher head = HEAD.matcher(tag.getHelpers());
    if (!head.matches()) {
      throw new Mistake("a loop is written {% for NAME in LIST %}");
    }
    String names = head.group(1);
    List<Object> items = items(head.group(2), names, rendering);
    List<Node> body = tag.getChildren().stream().takeWhile(node -> !isElse(node)).toList();
    if (items.isEmpty()) {
      List<Node> all = tag.getChildren();
      List<Node> otherwise = all.subList(Math.min(body.size() + 1, all.size()), all.size());
      return rendering.with(new Locals(rendering.locals()), () -> rendering.renderAll(otherwise));
    }
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < items.size(); i++) {
      Locals turn = turn(names, items.get(i), rendering);
      turn.put("loop", progress(items, i));
      Data.append(text, rendering.with(turn, () -> rendering.renderAll(body)));
    }
    return text.toString();
  }

  private static boolean isElse(Node node) {
    return node instanceof TagNode tag && tag.getName().equals("else");
  }

  private static List<Object> items(String source, String names, Rendering rendering) {
    int line = rendering.getLineNumber();
    int clause = ifClause(source);
    List<Object> items =
        Data.items(rendering.resolveELExpression(source.substring(0, clause), line));
    if (clause == source.length()) {
      return items;
    }
    String condition = source.substring(clause + " if".length());
    List<Object> kept = new ArrayList<>();
    for (Object item : items) {
      Locals turn = turn(names, item, rendering);
      if (ObjectTruthValue.evaluate(
          rendering.with(turn, () -> rendering.resolveELExpression(condition, line)))) {
        kept.add(item);
      }
    }
    return kept;
  }

  /** Where an {@code if} stands outside quotes and brackets, or else the end. */
  private static int ifClause(String source) {
    int depth = 0;
    for (Matcher landmark = LANDMARK.matcher(source); landmark.find(); ) {
      char first = source.charAt(landmark.start());
      if ("([{".indexOf(first) >= 0) {
        depth++;
      } else if (")]}".indexOf(first) >= 0) {
        depth--;
      } else if (depth == 0 && Character.isWhitespace(first)) {
        return landmark.start();
      }
    }
    return source.length();
  }

  private static Locals turn(String names, Object item, Rendering rendering) {
    rendering.spend(5);
    Locals turn = new Locals(rendering.locals());
    turn.bind(names, item);
    return turn;
  }

  private static Map<String, Object> progress(List<Object> items, int index) {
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
