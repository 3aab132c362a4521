package dev.tend.gapi.yaml.template;

import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.NoteToken;
import com.hubspot.jinjava.tree.parse.TagToken;
import com.hubspot.jinjava.tree.parse.TextToken;
import com.hubspot.jinjava.tree.parse.Token;
import com.hubspot.jinjava.tree.parse.TokenScanner;
import dev.tend.api.graph.Spelling;
import java.util.List;

/** The {@code {% %}} statements that a template may use, and the white space around them. */
final class Statements {
  /** None of these reads a file. */
  private static final List<String> ALLOWED =
      List.of("if", "elif", "else", "for", "set", "macro", "raw");

  private Statements() {}

  static void check(Node parent, Rendering rendering) {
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
        check(tag, rendering);
      }
    }
  }

  static Mistake unknown(String name) {
    return new Mistake(
        "templates have no statement \"" + name + "\"" + Spelling.hint(name, ALLOWED));
  }

  /**
   * Drops the line break after each statement and comment, as Ansible does. The library can, but
   * then miscounts lines; so the break goes into a comment, where it is still counted.
   */
  static String trimBlocks(String source, JinjavaConfig config) {
    StringBuilder trimmed = new StringBuilder(source.length());
    Token previous = null;
    for (TokenScanner tokens = new TokenScanner(source, config); tokens.hasNext(); ) {
      Token token = tokens.next();
      String image = token.getImage();
      int dropped = previous != null && token instanceof TextToken ? dropped(previous, image) : 0;
      if (dropped > 0) {
        trimmed.append("{# ").append(image, 0, dropped).append(" #}");
      }
      trimmed.append(image, dropped, image.length());
      previous = token;
    }
    return trimmed.toString();
  }

  private static int dropped(Token previous, String text) {
    if (previous instanceof NoteToken && previous.getImage().endsWith("-#}")) {
      return text.length() - text.stripLeading().length();
    }
    boolean trims =
        previous instanceof NoteToken
            || (previous instanceof TagToken tag && !tag.getTagName().equals("raw"));
    return trims && text.startsWith("\n") ? 1 : 0;
  }
}
