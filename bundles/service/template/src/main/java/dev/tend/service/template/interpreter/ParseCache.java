package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.RenderState;
import java.util.HashMap;
import java.util.Map;

/** Keeps the trees of templates and expressions, so that each text is parsed once. */
public final class ParseCache {
  private final Map<String, ParsedTemplate> templates = new HashMap<>();
  private final Map<String, ParsedTemplate> ansibleVariables = new HashMap<>();
  private final Map<String, Map<String, ParsedTemplate>> includedByHeader = new HashMap<>();
  private final Map<String, TagContent<Expression>> expressions = new HashMap<>();

  ParsedTemplate template(String source, RenderState state) {
    return templates.computeIfAbsent(source, _ -> withHeader(source, false, state));
  }

  ParsedTemplate ansibleVariable(String source, RenderState state) {
    return ansibleVariables.computeIfAbsent(source, _ -> withHeader(source, true, state));
  }

  private static ParsedTemplate withHeader(
      String source, boolean keepsBackslashes, RenderState state) {
    HeaderSettings settings = new HeaderSettings(source);
    var lexer = new TemplateLexer(source, settings, state);
    return TemplateParser.parse(
        lexer.tokenize(settings.headerLength(), keepsBackslashes), settings, state);
  }

  /** As in Ansible, an included file has the settings of its user, and a header in it is text. */
  ParsedTemplate included(String source, HeaderSettings settings, RenderState state) {
    return includedByHeader
        .computeIfAbsent(settings.header(), _ -> new HashMap<>())
        .computeIfAbsent(
            source,
            _ ->
                TemplateParser.parse(
                    new TemplateLexer(source, settings, state).tokenize(0, false),
                    settings,
                    state));
  }

  TagContent<Expression> expression(String source) {
    return expressions.computeIfAbsent(source, _ -> TagContent.expression(source, 1));
  }
}
