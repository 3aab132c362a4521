package dev.tend.service.template;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.service.template.runtime.BuiltinFunctions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.MarkedValue;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.OmittedValue;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.TypedScalar;
import dev.tend.service.template.runtime.Yaml11Scalars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns what an expression gave into a value for the GAPI, with each secret leaf marked. */
final class ResultWriter {
  private static final long MAX_TEXT = 64 << 20;

  private final String source;
  private final RenderState state;
  private final VariableReader reader;
  private long textLength;

  ResultWriter(String source, RenderState state, VariableReader reader) {
    this.source = source;
    this.state = state;
    this.reader = reader;
  }

  static TemplateValue blank(Problem problem) {
    var empty = new TemplateValue.Scalar(new Value.Text("", false, Place.NOWHERE), true);
    return new TemplateValue.Incomplete(empty, problem);
  }

  /** How many characters the scalars written so far have. */
  long textLength() {
    return textLength;
  }

  TemplateValue write(Object value) {
    return Objects.requireNonNullElse(write(value, null), new TemplateValue.None(false));
  }

  /** Null stands for a value that is left out. The mark is that of a value which holds this one. */
  private @Nullable TemplateValue write(Object value, @Nullable MarkedValue mark) {
    state.countSteps(1);
    TemplateValue origin = reader.originOf(value);
    if (origin != null && (mark == null || value instanceof NoneValue)) {
      return origin;
    } else if (value instanceof MarkedValue marked) {
      if (marked.isSecret() && marked.isDerived() && state.hasReadStandIn()) {
        throw new TemplateException(TemplateEngine.NEEDS_SECRET);
      }
      return write(marked.content(), marked);
    } else if (value instanceof OmittedValue || value.equals(BuiltinFunctions.OMIT)) {
      return null;
    }
    TemplateValue written;
    if (value instanceof List<?> list) {
      written = sequence(list, mark);
    } else if (value instanceof Map<?, ?> map) {
      written = mapping(map, mark);
    } else if (value instanceof NoneValue) {
      written = new TemplateValue.None(false);
    } else {
      written =
          scalar(
              origin instanceof TemplateValue.FromAnsible(TemplateValue.Scalar typed)
                  ? TypedScalar.of(typed.text().text())
                  : value,
              mark);
    }
    boolean fromAnsible =
        Dialect.isAnsible() && (origin != null || !(value instanceof TypedScalar));
    return fromAnsible ? new TemplateValue.FromAnsible(written) : written;
  }

  private TemplateValue sequence(List<?> list, @Nullable MarkedValue mark) {
    List<TemplateValue> items = new ArrayList<>(list.size());
    for (Object item : list) {
      TemplateValue written = write(item, mark);
      if (written != null) {
        items.add(written);
      }
    }
    return new TemplateValue.Sequence(items.size(), items::get);
  }

  private TemplateValue mapping(Map<?, ?> map, @Nullable MarkedValue mark) {
    Map<String, TemplateValue> entries = new LinkedHashMap<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      String key = entry.getKey().toString();
      if (mark != null && mark.isSecret() && !state.isPublicText(key) && !isWritten(key)) {
        throw new TemplateException(
            "a key of this map may come from a secret, and keys show in messages; pick the values"
                + " that you need, as in {'user': (login | from_json).user}");
      }
      TemplateValue written = write(entry.getValue(), mark);
      if (written != null) {
        entries.put(key, written);
      }
    }
    return new TemplateValue.Mapping(
        entries.keySet(), key -> Objects.requireNonNull(entries.get(key)));
  }

  /** Whether the expression has the key as a whole word, and not by chance within another. */
  private boolean isWritten(String key) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(key) + "(?!\\w)").matcher(source).find();
  }

  private TemplateValue scalar(Object value, @Nullable MarkedValue mark) {
    String text = Yaml11Scalars.spell(value);
    textLength += text.length();
    if (textLength > MAX_TEXT) {
      throw new TemplateException("the expression makes more than 64 MiB of text");
    } else if (text.contains(BuiltinFunctions.OMIT)) {
      throw new TemplateException("omit cannot be part of text; let it stand for a whole value");
    }
    var content = new Value.Text(text, mark != null && mark.isSecret(), state.source().place());
    var scalar = new TemplateValue.Scalar(content, !(value instanceof String));
    Problem missingPart = mark == null ? null : mark.missingPart();
    return missingPart == null ? scalar : new TemplateValue.Incomplete(scalar, missingPart);
  }
}
