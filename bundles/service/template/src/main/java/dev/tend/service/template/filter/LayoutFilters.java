package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;

/** The filters that lay text out in lines and columns. */
final class LayoutFilters {
  static final String NAMES = "center indent truncate wordwrap comment pprint";

  /** The first line of a comment, the start of each inner line, and the last line. */
  private record CommentStyle(String beginning, String decoration, String end) {}

  private LayoutFilters() {}

  static Object apply(Invocation call) {
    return switch (call.name()) {
      case "center" -> PythonText.center(call.printed(), width(call.optional("width", 80L)));
      case "indent" -> indent(call);
      case "truncate" -> truncate(call);
      case "wordwrap" -> WordWrapper.wrap(call);
      case "comment" -> comment(call);
      case "pprint" -> PrettyPrinter.print(call.subject(), call.state());
      default -> throw new AssertionError(call.name());
    };
  }

  private static int width(Object given) {
    long width = Math.max(0, Conversions.toLong(given));
    SizeLimits.checkTextLength(width);
    return (int) width;
  }

  private static Object indent(Invocation call) {
    Object width = call.optional("width", 4L);
    String margin = width instanceof String given ? given : " ".repeat(width(width));
    boolean first = call.flag("first");
    boolean blank = call.flag("blank");
    StringBuilder text = new StringBuilder();
    List<String> lines = PythonText.lines(call.strictText() + "\n");
    for (int i = 0; i < lines.size(); i++) {
      boolean indented = i == 0 ? first : blank || !lines.get(i).isEmpty();
      SizeLimits.append(text, (i == 0 ? "" : "\n") + (indented ? margin : "") + lines.get(i));
    }
    return text.toString();
  }

  private static Object truncate(Invocation call) {
    long length = call.optionalLong("length", 255);
    boolean killWords = call.flag("killwords");
    String end = call.optionalText("end", "...");
    Object given = call.unlessNone("leeway");
    long leeway = given == null ? 5 : Conversions.toLong(given);
    if (length < PythonText.length(end) || leeway < 0) {
      throw new TemplateException(
          "truncate needs a length that has room for its end, and a leeway of 0 or more");
    }
    String text = call.strictText();
    if (PythonText.length(text) - leeway <= length) {
      return text;
    }
    String kept = PythonText.slice(text, 0, (int) length - PythonText.length(end));
    int space = killWords ? -1 : kept.lastIndexOf(' ');
    return (space < 0 ? kept : kept.substring(0, space)) + end;
  }

  private static Object comment(Invocation call) {
    CommentStyle style =
        switch (call.optionalText("style", "plain")) {
          case "plain" -> new CommentStyle("", "# ", "");
          case "erlang" -> new CommentStyle("", "% ", "");
          case "c" -> new CommentStyle("", "// ", "");
          case "cblock" -> new CommentStyle("/*", " * ", " */");
          case "xml" -> new CommentStyle("<!--", " - ", "-->");
          default ->
              throw new TemplateException("comment's style is plain, c, cblock, erlang or xml");
        };
    if (call.hasPositional()) {
      throw new TemplateException("after the style, name comment's arguments: decoration='; '");
    }
    String newline = call.optionalText("newline", "\n");
    String beginning = call.optionalText("beginning", style.beginning());
    String decoration = call.optionalText("decoration", style.decoration());
    String bare = PythonText.stripEnd(decoration, PythonText::isSpace);
    String prefix = call.optionalText("prefix", bare);
    String postfix = call.optionalText("postfix", bare);
    String end = call.optionalText("end", style.end());
    if (newline.isEmpty()) {
      throw new TemplateException("comment's newline is empty");
    }

    StringBuilder text = new StringBuilder(beginning.isEmpty() ? "" : beginning + newline);
    String prefixLine = prefix.isEmpty() || prefix.equals(newline) ? prefix : prefix + newline;
    repeat(text, prefixLine, call.optional("prefix_count", 1L));
    String body = call.strictText();
    int start = 0;
    for (int at; (at = body.indexOf(newline, start)) >= 0; start = at + newline.length()) {
      // A line that ends in the decoration, as an empty one does, loses the space after it.
      String line = decoration + body.substring(start, at);
      boolean trimmed = line.endsWith(decoration);
      int length = line.length() - (trimmed ? decoration.length() - bare.length() : 0);
      SizeLimits.append(text, line.substring(0, length) + newline);
    }
    SizeLimits.append(text, decoration + body.substring(start));
    repeat(text, newline + postfix, call.optional("postfix_count", 1L));
    return end.isEmpty() ? text.toString() : text + newline + end;
  }

  private static void repeat(StringBuilder text, String line, Object count) {
    SizeLimits.checkTextLength((long) line.length() * width(count));
    SizeLimits.append(text, line.repeat(width(count)));
  }
}
