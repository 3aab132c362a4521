package dev.tend.service.template.interpreter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.TemplateCollections.Namespace;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;

/** What stands left of an {@code =}, or of a loop's {@code in}. */
interface AssignmentTarget {
  void assign(Object value, LocalScope scope);

  /** Reads a name, an entry of a namespace, or several targets between commas. */
  static AssignmentTarget parse(TokenReader tokens) {
    List<AssignmentTarget> parts = new ArrayList<>(List.of(single(tokens)));
    if (!tokens.isNext(",")) {
      return parts.getFirst();
    }
    while (tokens.take(",") && !tokens.isNext(")") && !tokens.isNext("=") && !tokens.isNext("in")) {
      parts.add(single(tokens));
    }
    return (value, scope) -> unpack(parts, value, scope);
  }

  private static AssignmentTarget single(TokenReader tokens) {
    if (tokens.take("(")) {
      AssignmentTarget inner = parse(tokens);
      tokens.expect(")");
      return inner;
    }
    String name = tokens.word();
    if (!tokens.take(".")) {
      return (value, scope) -> scope.put(name, value);
    }
    String entry = tokens.word();
    return (value, scope) -> {
      if (!(scope.get(name) instanceof Namespace namespace)) {
        throw new TemplateException(
            "set changes a part only of a namespace(); to change a map, use combine");
      }
      namespace.put(entry, value);
    };
  }

  private static void unpack(List<AssignmentTarget> targets, Object value, LocalScope scope) {
    Object items =
        Dialect.isAnsible() || !Conversions.isDefined(value) ? Conversions.toList(value) : value;
    if (!(items instanceof List<?> parts) || parts.size() != targets.size()) {
      throw new TemplateException(
          "these names need a list of " + targets.size() + "; to loop over a map, add .items()");
    }
    for (int i = 0; i < targets.size(); i++) {
      targets.get(i).assign(parts.get(i), scope);
    }
  }
}
