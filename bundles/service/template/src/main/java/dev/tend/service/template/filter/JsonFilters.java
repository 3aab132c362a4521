package dev.tend.service.template.filter;

import dev.tend.api.graph.Place;
import dev.tend.kit.json.JsonReader;
import dev.tend.kit.json.JsonTreeBuilder;
import dev.tend.kit.json.MalformedJsonException;
import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Dialect;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.PythonNumbers;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The filters that write and read JSON. */
final class JsonFilters {
  static final String NAMES = "to_json to_nice_json tojson from_json";

  private static final int MAX_DEPTH = 200;

  private JsonFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "to_json" -> write(call, NoneValue.NONE, false);
      case "to_nice_json" -> write(call, 4L, true);
      case "tojson" -> call.state().asMarkup(safeInHtml(write(call, NoneValue.NONE, true)));
      case "from_json" -> read(call);
      default -> throw new AssertionError(call.name());
    };
  }

  private static String write(Invocation call, Object defaultIndent, boolean sortsByDefault) {
    Object indent = call.optional("indent", defaultIndent);
    boolean sortsKeys = Conversions.isTrue(call.optional("sort_keys", sortsByDefault));
    boolean onlyAscii = Conversions.isTrue(call.optional("ensure_ascii", true));
    Object separators = call.unlessNone("separators");
    String margin = null;
    if (indent instanceof String text && PythonNumbers.parse(text) == null) {
      margin = text;
    } else if (!(indent instanceof NoneValue)) {
      int width = Math.clamp(Conversions.toLong(indent), -1, 100);
      margin = width < 0 && !Dialect.isAnsible() ? null : " ".repeat(Math.max(0, width));
    }
    boolean tight =
        margin != null || (indent instanceof NoneValue && defaultIndent instanceof Long);
    List<Object> marks =
        separators == null ? List.of(tight ? "," : ", ", ": ") : call.itemsOf(separators);
    if (marks.size() != 2) {
      throw new TemplateException("separators are a pair, such as (',', ':')");
    }
    return new PythonJsonWriter(
            margin,
            Conversions.toText(marks.getFirst()),
            Conversions.toText(marks.getLast()),
            sortsKeys,
            onlyAscii)
        .write(call.subject());
  }

  private static String safeInHtml(String json) {
    return json.replace("<", "\\u003c")
        .replace(">", "\\u003e")
        .replace("&", "\\u0026")
        .replace("'", "\\u0027");
  }

  private static Object read(Invocation call) {
    try {
      return JsonReader.readLenient(
          "", call.strictText(), MAX_DEPTH, new ValueBuilder(call.state()));
    } catch (MalformedJsonException malformed) {
      throw new TemplateException(
          "from_json needs one JSON value, nested at most 200 deep; check the text's quotes and"
              + " brackets");
    }
  }

  private record ValueBuilder(RenderState state) implements JsonTreeBuilder<Object> {
    @Override
    public Object scalar(ScalarType type, String text, Place place) {
      state.countSteps(1);
      return switch (type) {
        case STRING -> text;
        case NUMBER ->
            text.matches("-?[0-9]+")
                ? PythonNumbers.narrow(new BigInteger(text))
                : Double.valueOf(text);
        case BOOLEAN -> Boolean.valueOf(text);
        case NULL -> NoneValue.NONE;
      };
    }

    @Override
    public Object array(List<Object> items, Place place) {
      SizeLimits.checkListSize(items.size());
      return state.countResult(new ArrayList<>(items));
    }

    @Override
    public Object object(List<Member<Object>> members, Place place) {
      Map<String, Object> map = new LinkedHashMap<>();
      members.forEach(member -> map.put(member.key(), member.value()));
      return state.countResult(map);
    }
  }
}
