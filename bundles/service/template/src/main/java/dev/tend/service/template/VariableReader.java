package dev.tend.service.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateCollections.LazyList;
import dev.tend.service.template.runtime.TemplateCollections.LazyMap;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import java.util.function.UnaryOperator;

/** Turns a GAPI's variables into the values that a template computes with, as it reaches them. */
record VariableReader(
    TemplateVariables variables,
    RenderState state,
    boolean forCondition,
    UnaryOperator<Value.Text> replaceSecret) {
  Object get(String name) {
    try {
      TemplateValue value = variables.get(name);
      if (value == null) {
        throw new TemplateException.Undefined(variables.explainUndefined(name));
      }
      return read(value);
    } catch (InvalidGraphException faulty) {
      throw new TemplateException(faulty);
    }
  }

  private Object read(TemplateValue value) {
    if (value instanceof TemplateValue.Scalar(Value.Text text, boolean unquoted)) {
      if (text.secret()) {
        state.noteSecretRead(text.text());
      }
      String seen = (text.secret() ? replaceSecret.apply(text) : text).text();
      return unquoted ? TypedScalar.of(seen) : seen;
    } else if (value instanceof TemplateValue.Sequence list) {
      return new LazyList(list.size(), index -> read(list.item().apply(index)));
    } else if (value instanceof TemplateValue.Mapping map) {
      return new LazyMap(map.keys(), key -> read(map.value().apply(key)));
    } else if (value instanceof TemplateValue.None none) {
      return new NoneValue(false, forCondition && none.blank());
    } else if (value instanceof TemplateValue.Incomplete(var scalar, Problem problem)) {
      if (scalar.text().text().isBlank()) {
        return new NoneValue(true, forCondition);
      }
      state.noteMissingPart(problem);
      return read(scalar);
    }
    throw new TemplateException(((TemplateValue.Unreadable) value).message());
  }
}
