package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.FlexibleTag;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.objects.Namespace;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.TagToken;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jinja's assignment. The library's passes over a target that it cannot set. */
final class SetStatement implements Tag, FlexibleTag {
  private static final long serialVersionUID = 1L;
  private static final Pattern ASSIGNMENT =
      Pattern.compile("(?s)\\s*(?:(\\w+)\\.(\\w+)|(\\w+(?:\\s*,\\s*\\w+)*))\\s*=(.+)");
  private static final Pattern BLOCK = Pattern.compile("(?s)\\s*(\\w+)\\s*(\\|.+)?");

  @Override
  public String getName() {
    return "set";
  }

  @Override
  public boolean hasEndTag(TagToken tag) {
    return BLOCK.matcher(tag.getHelpers()).matches();
  }

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
    Rendering rendering = (Rendering) interpreter;
    Matcher block = BLOCK.matcher(tag.getHelpers());
    if (block.matches()) {
      rendering.locals().put(block.group(1), filteredBody(tag, block.group(1), rendering));
      return "";
    }
    Matcher assignment = ASSIGNMENT.matcher(tag.getHelpers());
    if (!assignment.matches()) {
      throw new Mistake("set is written {% set NAME = VALUE %}; to change a map, use combine");
    }
    // In brackets, values between commas are a tuple.
    String source = assignment.group(4).strip();
    Object value =
        rendering.resolveELExpression(
            source.contains(",") ? "(" + source + ")" : source, tag.getLineNumber());
    if (assignment.group(3) != null) {
      rendering.locals().bind(assignment.group(3), value);
    } else if (rendering.lookUp(assignment.group(1)) instanceof Namespace namespace) {
      namespace.put(assignment.group(2), value);
    } else {
      throw new Mistake("set changes a part only of a namespace(); to change a map, use combine");
    }
    return "";
  }

  private static Object filteredBody(TagNode tag, String name, Rendering rendering) {
    Locals inner = new Locals(rendering.locals());
    return rendering.with(
        inner,
        () -> {
          inner.put(name, rendering.renderAll(tag.getChildren()));
          return rendering.resolveELExpression(tag.getHelpers(), tag.getLineNumber());
        });
  }
}
