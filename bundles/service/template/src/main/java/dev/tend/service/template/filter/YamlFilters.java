package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The filters that write and read YAML. */
final class YamlFilters {
  static final String NAMES = "to_yaml to_nice_yaml from_yaml from_yaml_all";

  private YamlFilters() {}

  static Object apply(Invocation call) {
    if (call.name().startsWith("to_")) {
      return write(call, call.name().equals("to_nice_yaml"));
    } else if (!(call.subject() instanceof String)) {
      return call.subject();
    }
    List<Object> documents = YamlDocumentReader.readAll(call.text(), call.state());
    if (call.name().equals("from_yaml_all")) {
      return documents;
    } else if (documents.size() > 1) {
      throw new TemplateException("the text has several YAML documents; use from_yaml_all");
    }
    return documents.isEmpty() ? NoneValue.NONE : documents.getFirst();
  }

  private static String write(Invocation call, boolean nice) {
    Object givenIndent = call.optional("indent", nice ? 4L : 2L);
    if (call.hasPositional()) {
      throw new TemplateException("name the arguments of " + call.name() + ", as in width=200");
    }
    long indent = givenIndent instanceof NoneValue ? 2 : Conversions.toLong(givenIndent);
    indent = indent < 2 || indent > 9 ? 2 : indent;
    Object givenWidth = call.unlessNone("width");
    double width = givenWidth == null ? 0 : NumberFilters.fraction(givenWidth);
    Object flow = call.optional("default_flow_style", nice ? false : NoneValue.NONE);
    return new YamlWriter(
            new YamlOutput(
                (int) indent,
                width < 0 ? Integer.MAX_VALUE : width <= 2 * indent ? 80 : (int) width),
            flow instanceof NoneValue ? null : Conversions.isTrue(flow),
            style(call.unlessNone("default_style")),
            Conversions.isTrue(call.optional("sort_keys", true)))
        .document(call.subject(), call.flag("explicit_start"), call.flag("explicit_end"));
  }

  private static YamlScalar.Style style(@Nullable Object given) {
    return switch (given == null ? "" : Conversions.toText(given)) {
      case "" -> YamlScalar.Style.PLAIN;
      case "'" -> YamlScalar.Style.SINGLE_QUOTED;
      case "\"" -> YamlScalar.Style.DOUBLE_QUOTED;
      case "|" -> YamlScalar.Style.LITERAL;
      case ">" -> YamlScalar.Style.FOLDED;
      default -> throw new TemplateException("default_style is one of ', \", | and >");
    };
  }
}
