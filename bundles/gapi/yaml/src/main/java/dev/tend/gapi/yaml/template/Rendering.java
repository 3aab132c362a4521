package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.tree.Node;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.YamlNode.Scalar;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/**
 * One run of a template. It takes over the library's evaluation of expressions, which would call
 * Java methods by reflection and pass over errors.
 */
final class Rendering extends JinjavaInterpreter {
  private static final long MOST_STEPS = 10_000_000;
  private static final int DEEPEST = 50;

  private final Map<String, AstNode> expressions;
  private final Names names;
  private final Place place;
  private final Views views;
  private final Frame frame = new Frame(this);
  private Locals locals = new Locals(null);
  private int depth;
  private long steps;
  private String lastExpression = "";
  private @Nullable Problem blank;

  /** Whether the last value printed was empty, and its expression does not provide for that. */
  private boolean endsInEmptyValue;

  Rendering(
      Jinjava library,
      Map<String, AstNode> expressions,
      Names names,
      Place place,
      boolean isCondition) {
    super(library, new Context(library.getGlobalContext()), library.getGlobalConfig());
    this.expressions = expressions;
    this.names = names;
    this.place = place;
    this.views = new Views(isCondition, this::noteBlank);
  }

  @Override
  public Node parse(String source) {
    Node tree = super.parse(Normalizer.normalize(source, this));
    Statements.check(tree, this);
    return tree;
  }

  String renderAll(List<Node> nodes) {
    StringBuilder text = new StringBuilder();
    for (Node node : nodes) {
      Data.append(text, node.render(this).getValue());
    }
    return text.toString();
  }

  Locals locals() {
    return locals;
  }

  /** Does the work with other local names. */
  <T> T with(Locals inner, Supplier<T> work) {
    if (depth >= DEEPEST) {
      throw new Mistake("macros and loops are nested more than " + DEEPEST + " deep");
    }
    Locals outer = locals;
    locals = inner;
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
      locals = outer;
    }
  }

  void enter(Node node) {
    setLineNumber(node.getLineNumber());
    spend(1);
  }

  /** Counts work, so that no template runs for long. */
  void spend(long work) {
    steps += work;
    if (steps > MOST_STEPS) {
      throw new Mistake("the template takes more than 10,000,000 steps; shorten its loops");
    }
    if (Thread.currentThread().isInterrupted()) {
      throw new Mistake("interrupted");
    }
  }

  @Override
  public Object resolveELExpression(String expression, int line) {
    setLineNumber(line);
    spend(1);
    Object value = evaluate(expression(expression));
    lastExpression = expression;
    if (value instanceof NamedParameter) {
      throw new Mistake("a single = compares nothing; write ==");
    }
    return value;
  }

  AstNode expression(String source) {
    return expressions.computeIfAbsent(source, Grammar::parse);
  }

  Object evaluate(AstNode expression) {
    return frame.evaluate(expression);
  }

  Object lookUp(String name) {
    Object local = locals.get(name);
    if (local instanceof Mistake.Undefined missingArgument) {
      throw missingArgument;
    } else if (local != null) {
      return local;
    }
    try {
      var node = names.get(name);
      if (node == null) {
        throw new Mistake.Undefined(names.explainMissing(name));
      }
      return views.of(node);
    } catch (InvalidGraphException faulty) {
      throw new Mistake.InVariable(faulty);
    }
  }

  void replaceSecrets(UnaryOperator<Scalar> with) {
    views.replaceSecrets(with);
  }

  boolean hasReadSecret() {
    return !views.shownSecrets().isEmpty();
  }

  boolean isSecret(String text) {
    return views.shownSecrets().contains(text);
  }

  @Override
  public String getAsString(Object value) {
    if (!(value instanceof Data.None)) {
      String text = Data.print(value);
      endsInEmptyValue =
          text.isEmpty()
              && !lastExpression.matches("(?s).*(\\| *(default|d)\\b|\\bif\\b|\\bternary\\b).*");
      return text;
    } else if (blank == null) {
      String message =
          "{{ %s }} has no value; give it one, or if it may be empty, add | default('', true)"
              .formatted(lastExpression.strip());
      noteBlank(Complaints.at(place, getLineNumber(), message));
    }
    return "";
  }

  /**
   * Takes "/srv/" for a slip if the template was "/srv/{{ site }}". Nobody could tell later that
   * its last part is empty, and it names the folder above the one that was meant.
   */
  void notePathWithoutLastPart(String source, String text) {
    if (endsInEmptyValue
        && source.endsWith("}}")
        && text.matches("/(\\S*/)?")
        && source.matches("(?s).*/\\{\\{[^{}]*}}")) {
      String message =
          "{{ %s }} is empty, so this path names the directory above; give it a value, or if that is meant, add | default('', true)"
              .formatted(lastExpression.strip());
      noteBlank(Complaints.at(place, getLineNumber(), message));
    }
  }

  private void noteBlank(Problem problem) {
    blank = blank == null ? problem : blank;
  }

  /** Where the text first lacks a part because of a value that is none, if it does. */
  @Nullable Problem blank() {
    return blank;
  }

  @Override
  public void addError(TemplateError error) {
    if (error.getLineno() > 0) {
      setLineNumber(error.getLineno());
    }
    throw Complaints.of(error);
  }
}
