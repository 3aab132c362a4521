package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.el.ext.NamedParameter;
import com.hubspot.jinjava.interpret.Context;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.tree.Node;
import dev.tend.api.graph.InvalidGraphException;
import java.util.List;
import java.util.Map;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;

/**
 * One run of a template. It takes over the library's evaluation of expressions, which would call
 * Java methods by reflection and pass over errors.
 */
final class Rendering extends JinjavaInterpreter {
  private static final long MOST_STEPS = 10_000_000;

  private final Map<String, AstNode> expressions;
  private final Names names;
  private final Views views = new Views();
  private final Frame frame = new Frame(this);
  private long steps;

  Rendering(Jinjava library, Map<String, AstNode> expressions, Names names) {
    super(library, new Context(library.getGlobalContext()), library.getGlobalConfig());
    this.expressions = expressions;
    this.names = names;
  }

  @Override
  public Node parse(String source) {
    Node tree = super.parse(Statements.trimBlocks(source, getConfig()));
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
    Object value = frame.evaluate(expressions.computeIfAbsent(expression, Grammar::parse));
    if (value instanceof NamedParameter) {
      throw new Mistake("a single = compares nothing; write ==");
    }
    return value;
  }

  Object lookUp(String name) {
    // The library keeps its own things among the template's variables, under such names.
    Object local = name.startsWith("__") ? null : getContext().get(name);
    if (local != null) {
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

  boolean hasReadSecret() {
    return !views.shownSecrets().isEmpty();
  }

  boolean isSecret(String text) {
    return views.shownSecrets().contains(text);
  }

  @Override
  public String getAsString(Object value) {
    return Data.print(value);
  }

  @Override
  public void addError(TemplateError error) {
    if (error.getLineno() > 0) {
      setLineNumber(error.getLineno());
    }
    throw Complaints.of(error);
  }
}
