package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.TemplateLexer.Tag;
import dev.tend.service.template.interpreter.TemplateRun.Loaded;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TemplateObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The statements that join templates: include, import, from, extends and block. */
final class LinkStatements {
  private record Include(Expression names, boolean ignoresMissing, boolean withContext) {}

  /** The names are those to set, each with its name in the file; an empty one is the whole file. */
  private record Import(Expression file, Map<String, String> names, boolean withContext) {}

  /** An imported template. Its attributes are the names set at its top that do not start with _. */
  private record Module(LocalScope top) implements TemplateObject {
    @Override
    public @Nullable Object attribute(String name) {
      return name.startsWith("_") ? null : top.own(name);
    }
  }

  /** A block sees the names of the loops around it only if it is scoped. */
  record Block(String name, int line, boolean scoped, boolean required, List<Statement> body)
      implements Statement {
    @Override
    public String execute(Interpreter interpreter) {
      LocalScope here = interpreter.locals();
      interpreter.state().moveToLine(line);
      return here.isSilent()
          ? ""
          : here.run().renderBlock(name, 0, scoped ? here : here.run().contextAround(here));
    }
  }

  private LinkStatements() {}

  static Statement include(Tag tag) {
    TagContent<Include> content =
        tag.content(
            "include is written {% include 'FILE' ignore missing %}",
            it ->
                new Include(
                    it.expression(),
                    it.tokens().take("ignore", "missing"),
                    context(it.tokens(), true)));
    return interpreter -> {
      Include head = content.reach(interpreter);
      Object names = head.names().evaluate(interpreter);
      TemplateLoader loader = interpreter.loader();
      Loaded found =
          head.ignoresMissing()
              ? loader.find(names, "included")
              : loader.require(names, "included");
      return found == null ? "" : newRun(head.withContext(), interpreter).render(found);
    };
  }

  static Statement importAll(Tag tag) {
    return importing(
        tag.content(
            "import is written {% import 'FILE' as NAME %}",
            parser -> {
              Expression file = parser.expression();
              parser.tokens().expect("as");
              Map<String, String> names = Map.of(parser.tokens().name(), "");
              return new Import(file, names, context(parser.tokens(), false));
            }));
  }

  static Statement importNames(Tag tag) {
    return importing(
        tag.content(
            "from is written {% from 'FILE' import NAME, OTHER as ALIAS %}",
            parser -> {
              Expression file = parser.expression();
              TokenReader tokens = parser.tokens();
              tokens.expect("import");
              Map<String, String> names = new LinkedHashMap<>();
              do {
                String name = tokens.name();
                names.put(tokens.take("as") ? tokens.name() : name, name);
              } while (tokens.take(",") && !tokens.isAt(1, "context"));
              return new Import(file, names, context(tokens, false));
            }));
  }

  private static Statement importing(TagContent<Import> content) {
    return interpreter -> {
      Import head = content.reach(interpreter);
      Loaded file = interpreter.loader().require(head.file().evaluate(interpreter), "imported");
      TemplateRun run = newRun(head.withContext(), interpreter);
      run.render(file);
      Module module = new Module(run.top());
      head.names()
          .forEach((alias, name) ->
              interpreter
                  .locals()
                  .put(alias, name.isEmpty() ? module : export(module, name, file)));
      return "";
    };
  }

  private static Object export(Module module, String name, Loaded file) {
    return Objects.requireNonNullElseGet(
        module.attribute(name),
        () ->
            new TemplateException.Undefined(
                file.source().place() + " has no macro or name \"" + name + "\" to import"));
  }

  static Statement extend(Tag tag) {
    TagContent<Expression> content = TagContent.expression(tag.head(), tag.line());
    return interpreter -> {
      Object name = content.reach(interpreter).evaluate(interpreter);
      Loaded parent = interpreter.loader().require(name, "extended");
      interpreter.locals().run().extend(parent);
      return "";
    };
  }

  private static boolean context(TokenReader tokens, boolean usual) {
    return tokens.take("with", "context") || (!tokens.take("without", "context") && usual);
  }

  private static TemplateRun newRun(boolean withContext, Interpreter interpreter) {
    LocalScope here = interpreter.locals();
    return new TemplateRun(
        interpreter,
        here.run().settings(),
        withContext ? here : null,
        withContext && here.run().seesVariables());
  }
}
