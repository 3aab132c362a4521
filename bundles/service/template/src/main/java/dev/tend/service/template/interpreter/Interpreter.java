package dev.tend.service.template.interpreter;

import dev.tend.api.graph.Place;
import dev.tend.service.template.runtime.BuiltinFunctions;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.MarkTracker;
import dev.tend.service.template.runtime.MarkedValue;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.Operators;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.RenderState.Source;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateCollections.Tuple;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateFunction;
import dev.tend.service.template.runtime.TemplateObject;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs one template or expression, and holds the local names that are in scope meanwhile. After a
 * {@link TemplateException}, the state says where that was thrown.
 */
public final class Interpreter {
  private static final int MAX_DEPTH = 200;

  private final ParseCache parsed;
  private final RenderState state;
  private final TemplateInputs inputs;
  private final GapDetector gaps;
  private LocalScope locals;
  private int depth;

  /**
   * What was printed last by a filter such as {@code to_json}, or as a graph's flag such as {@code
   * no}. If that is all the output, it keeps its type.
   */
  private @Nullable Object lastTypedOutput;

  public Interpreter(ParseCache parsed, RenderState state, TemplateInputs inputs) {
    this.parsed = parsed;
    this.state = state;
    this.inputs = inputs;
    this.gaps = new GapDetector(state);
    this.locals = new TemplateRun(this, HeaderSettings.USUAL, null, true).top();
  }

  public String runTemplate(String source) {
    return runWhole(source, parsed.template(source, state));
  }

  public Object runExpression(String source) {
    return parsed.expression(source).reach(this).evaluate(this);
  }

  /** The same, but a secret that reaches the result is a {@link MarkedValue} in it. */
  public Object runMarkedExpression(String source) {
    state.setTracksMarks(true);
    return runExpression(source);
  }

  /** Gives text, or as Ansible does, the list, map or flag that the text would spell. */
  public Object runAnsibleVariable(String source) {
    ParsedTemplate template = parsed.ansibleVariable(source, state);
    if (template.statements().size() == 1
        && template.statements().getFirst() instanceof Statement.Print only) {
      return runLoneExpression(only.content().reach(this), source);
    }
    Object value = asLiteral(runWhole(source, template));
    return value instanceof String ? value : MarkTracker.markIfSecretWasRead(state, value);
  }

  /** Only a bare name keeps a number or none. Any other expression turns those into text. */
  private Object runLoneExpression(Expression expression, String source) {
    state.setTracksMarks(true);
    Object value = expression.evaluate(this);
    if (isData(value)
        || (value instanceof MarkedValue it && !it.isDerived() && !source.endsWith("\n"))) {
      return value;
    }
    boolean isName = expression instanceof Expression.Variable;
    return MarkTracker.applyToContents(
        state,
        List.of(value),
        contents -> {
          Object it = contents.getFirst();
          if (isData(it) || (isName && (it instanceof NoneValue || Operators.isNumberOrFlag(it)))) {
            return it;
          }
          String text = it instanceof NoneValue ? "" : print(expression, it);
          return asLiteral(withFinalLineBreaks(source, text, "\n"));
        });
  }

  private static boolean isData(Object value) {
    return value instanceof Map || (value instanceof List && !(value instanceof Tuple));
  }

  Object asLiteral(String text) {
    if (lastTypedOutput == null || !text.strip().equals(lastTypedOutput.toString().strip())) {
      return PythonLiterals.valueOf(text, this);
    }
    return lastTypedOutput instanceof TypedScalar ? lastTypedOutput : text;
  }

  private String runWhole(String source, ParsedTemplate template) {
    var run = new TemplateRun(this, template.settings(), null, true);
    String text =
        withFinalLineBreaks(
            source,
            run.render(new TemplateRun.Loaded(template, state.source())),
            template.settings().lineBreak());
    gaps.noteOutput(source, text);
    if (text.contains(BuiltinFunctions.OMIT)) {
      throw new TemplateException("omit cannot be part of text; to leave a value out, use !expr");
    }
    return text;
  }

  /** Renders a file as a template of its own, which sees the variables and the given names. */
  String renderFile(TemplateInputs.File file, Map<?, ?> names) {
    Source source = sourceOf(file, "looked up");
    ParsedTemplate template = inSource(source, locals, () -> parsed.template(file.text(), state));
    var run = new TemplateRun(this, template.settings(), null, true);
    names.forEach((name, value) -> run.top().put(name.toString(), value));
    return withFinalLineBreaks(
        file.text(),
        run.render(new TemplateRun.Loaded(template, source)),
        template.settings().lineBreak());
  }

  /** As in Ansible, the text ends in at least as many line breaks as its template. */
  private static String withFinalLineBreaks(String source, String text, String lineBreak) {
    int lacking = finalLineBreaks(source) - finalLineBreaks(text);
    return lacking > 0 ? text + lineBreak.repeat(lacking) : text;
  }

  private static int finalLineBreaks(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == '\n') {
      end--;
    }
    return text.length() - end;
  }

  public RenderState state() {
    return state;
  }

  ParseCache parsed() {
    return parsed;
  }

  TemplateInputs inputs() {
    return inputs;
  }

  LocalScope locals() {
    return locals;
  }

  String render(List<Statement> statements) {
    StringBuilder output = new StringBuilder();
    for (Statement statement : statements) {
      state.countSteps(1);
      SizeLimits.append(output, statement.execute(this));
    }
    return output.toString();
  }

  /** The text of a {@code {{ }}}. */
  String print(TagContent<Expression> content) {
    Expression expression = content.reach(this);
    Object value = expression.evaluate(this);
    if (value instanceof NoneValue none) {
      gaps.noteNone(content.text(), none);
      return "";
    }
    String text = print(expression, value);
    gaps.noteText(content.text(), text);
    return text;
  }

  private String print(Expression expression, Object value) {
    String text = Conversions.print(value);
    if (expression instanceof CallExpressions.Filter filter && filter.keepsText()) {
      lastTypedOutput = text;
    } else if (value instanceof TypedScalar typed && typed.meaning() instanceof Boolean) {
      lastTypedOutput = typed;
    }
    return text;
  }

  /** The value of a name: a local one, a variable, or else one that the language provides. */
  Object lookUp(String name) {
    Object value = declared(name);
    value = value == null ? provided(name) : value;
    value = value == null ? undefined(name) : value;
    if (value instanceof TemplateException.Undefined undefined) {
      throw undefined;
    }
    return value;
  }

  /**
   * The same for {@code default} and {@code is defined}, so it may give an undefined value. A graph
   * that has its own default for {@code ansible_managed}, say, gets that default.
   */
  Object lookUpIfDeclared(String name) {
    try {
      Object value = declared(name);
      value = value == null && Dialect.isAnsible() ? provided(name) : value;
      return value == null ? undefined(name) : value;
    } catch (TemplateException.Undefined undefined) {
      return undefined;
    }
  }

  private @Nullable Object declared(String name) {
    Object local = locals.get(name);
    return local != null || !locals.run().seesVariables() ? local : inputs.variable(name);
  }

  private @Nullable Object provided(String name) {
    return switch (name) {
      case "self" -> locals.run();
      case "omit" -> BuiltinFunctions.OMIT;
      case "vars" -> (TemplateObject) inputs::variable;
      case "ansible_managed" -> {
        state.requireAnsibleDialect();
        yield "Ansible managed";
      }
      case "range", "dict", "namespace", "cycler", "joiner", "lookup", "query" ->
          Dialect.isAnsible()
              ? (TemplateFunction) arguments -> CallExpressions.function(name, arguments, this)
              : null;
      default -> null;
    };
  }

  private TemplateException.Undefined undefined(String name) {
    if (locals.run().seesVariables()) {
      return TemplateException.misspelling(
          new TemplateException.Undefined(() -> inputs.explainUndefined(name)));
    }
    return new TemplateException.Undefined(
        '"'
            + name
            + "\" is undefined; this file sees variables only if the tag that names it ends in \"with context\"");
  }

  TemplateInputs.@Nullable File findFile(Object name, String subfolder) {
    state.countSteps(100);
    return inputs.file(Conversions.toText(name), subfolder);
  }

  TemplateException missingFile(Object name, String subfolder) {
    return new TemplateException(
        "there is no file %s; put it beside this template, or in %s/"
            .formatted(quoteUnlessSecret(Conversions.toText(name)), subfolder));
  }

  String quoteUnlessSecret(String name) {
    return state.hasReadSecret() ? "of that name" : '"' + name + '"';
  }

  /** A file that the current line uses. The chain of users is cut short in a loop of files. */
  Source sourceOf(TemplateInputs.File file, String verb) {
    Place here = state.place();
    String user = verb + " from " + here;
    String earlier = state.source().usedFrom();
    return new Source(
        file.place(),
        earlier.contains(user) ? earlier : earlier.isEmpty() ? user : user + ", " + earlier);
  }

  /** Works in another template's lines, and comes back unless that fails. */
  <T> T inSource(Source source, LocalScope scope, Supplier<T> work) {
    Source from = state.source();
    int line = state.line();
    checkDepth();
    state.moveTo(source, 1);
    T result = inScope(scope, work);
    state.moveTo(from, line);
    return result;
  }

  <T> T inScope(LocalScope inner, Supplier<T> work) {
    checkDepth();
    LocalScope outer = locals;
    locals = inner;
    depth++;
    try {
      return work.get();
    } finally {
      depth--;
      locals = outer;
    }
  }

  private void checkDepth() {
    if (depth >= MAX_DEPTH) {
      throw new TemplateException(
          "macros, loops and included files are nested more than "
              + MAX_DEPTH
              + " deep; look for one that uses itself");
    }
  }
}
