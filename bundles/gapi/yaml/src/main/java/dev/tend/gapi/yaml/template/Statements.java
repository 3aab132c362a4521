package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import dev.tend.api.graph.Spelling;
import java.util.List;

/** The {@code {% %}} statements that a template may use. */
final class Statements {
  /** None of these reads a file. */
  private static final List<String> ALLOWED =
      List.of("if", "elif", "else", "for", "set", "macro", "raw");

  private Statements() {}

  static void check(Node parent, Rendering rendering) {
    boolean afterElse = false;
    for (Node node : parent.getChildren()) {
      if (node instanceof TagNode tag) {
        rendering.setLineNumber(tag.getLineNumber());
        String name = tag.getName();
        if (!ALLOWED.contains(name)) {
          throw unknown(name);
        }
        boolean inIf = parent.getName().equals("if");
        if ((name.equals("elif") && !inIf)
            || (name.equals("else") && !inIf && !parent.getName().equals("for"))) {
          throw new Mistake("this {% " + name + " %} belongs to no {% if %}");
        }
        if (name.equals("else") && !tag.getHelpers().isBlank()) {
          throw new Mistake("{% else %} takes no condition; write {% elif ... %}");
        }
        if (afterElse && (name.equals("else") || name.equals("elif"))) {
          throw new Mistake("this {% " + name + " %} comes after the {% else %}; move it up");
        }
        afterElse |= name.equals("else");
        check(tag, rendering);
      }
    }
  }

  static Mistake unknown(String name) {
    return new Mistake(
        "templates have no statement \"" + name + "\"" + Spelling.hint(name, ALLOWED));
  }
}
