package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.RenderState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the trees of templates and expressions, so that each text is parsed once. */
public final class ParseCache {
  private final Map<String, List<Statement>> templates = new HashMap<>();
  private final Map<String, Expression> expressions = new HashMap<>();

  List<Statement> template(String source, RenderState state) {
    return templates.computeIfAbsent(source, _ -> TemplateParser.parse(source, state));
  }

  Expression expression(String source) {
    return expressions.computeIfAbsent(source, ExpressionParser::parse);
  }
}
