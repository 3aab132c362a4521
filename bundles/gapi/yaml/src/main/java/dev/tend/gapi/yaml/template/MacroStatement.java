package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import java.util.ArrayList;
import java.util.List;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/** Jinja's macro, which sees the names around its definition. The library's sees its caller's. */
final class MacroStatement implements Tag {
  private static final long serialVersionUID = 1L;

  private record Parameter(String name, @Nullable AstNode fallback) {}

  /** What the statement defines. */
  static final class Macro {
    private final List<Parameter> parameters;
    private final List<Node> body;
    private final Locals definedIn;

    private Macro(List<Parameter> parameters, List<Node> body, Locals definedIn) {
      this.parameters = parameters;
      this.body = body;
      this.definedIn = definedIn;
    }

    String call(Call call) {
      Rendering rendering = call.rendering;
      int line = rendering.getLineNumber();
      Locals arguments = new Locals(definedIn);
      String text =
          rendering.with(
              arguments,
              () -> {
                parameters.forEach(it -> arguments.put(it.name(), argument(it, call)));
                return rendering.renderAll(body);
              });
      rendering.setLineNumber(line);
      return text;
    }

    private static Object argument(Parameter parameter, Call call) {
      Object given = call.optional(parameter.name());
      if (given != null) {
        return given;
      }
      return parameter.fallback() == null
          ? new Mistake.Undefined(call.name + " needs the argument \"" + parameter.name() + "\"")
          : call.rendering.evaluate(parameter.fallback());
    }
  }

  @Override
  public String getName() {
    return "macro";
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
    Rendering rendering = (Rendering) interpreter;
    Mistake malformed = new Mistake("a macro is written {% macro NAME(A, B=DEFAULT) %}");
    if (!(rendering.expression(tag.getHelpers()).getChild(0) instanceof Terms.FunctionCall head)) {
      throw malformed;
    }
    List<Parameter> parameters = new ArrayList<>();
    for (int i = 0; i < head.parameters.getCardinality(); i++) {
      parameters.add(
          switch (head.parameters.getChild(i)) {
            case Terms.Name name -> new Parameter(name.getName(), null);
            case Terms.NamedArgument named -> new Parameter(named.name, named.value);
            default -> throw malformed;
          });
    }
    rendering
        .locals()
        .put(head.getName(), new Macro(parameters, tag.getChildren(), rendering.locals()));
    return "";
  }
}
