package dev.tend.service.template.interpreter;

import dev.tend.service.template.interpreter.HeaderSettings.TagType;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits a template into text and tags. It drops comments and the white space that Jinja drops, and
 * gives a raw block as text.
 */
final class TemplateLexer {
  /** A piece of a template. */
  sealed interface Token {
    record Text(String text) implements Token {}

    /** A {@code {{ }}}, with the line of its end. */
    record Print(String expression, int line) implements Token {}
  }

  /** A {@code {% %}}: its first word in lower case, what follows that, and the line of its end. */
  record Tag(String name, String head, int line) implements Token {
    <T> TagContent<T> content(String usage, Function<ExpressionParser, T> grammar) {
      return new TagContent<>(head, line, usage, grammar);
    }
  }

  private static final Pattern TAG_NAME =
      Pattern.compile("\\p{javaJavaIdentifierStart}\\p{javaJavaIdentifierPart}*");

  private final String source;
  private final HeaderSettings settings;
  private final RenderState state;
  private final List<Token> tokens = new ArrayList<>();
  private int position;
  private int line = 1;

  TemplateLexer(String source, HeaderSettings settings, RenderState state) {
    // Jinja drops the last line break. The interpreter puts it back if the output lacks one.
    this.source =
        source.endsWith("\n") && !settings.keepsLastLineBreak()
            ? source.substring(0, source.length() - 1)
            : source;
    this.settings = settings;
    this.state = state;
  }

  /**
   * Reads the template from an index on.
   *
   * @param keepsBackslashes whether a backslash in a {@code {{ }}} starts no escape, as in one of
   *     Ansible's variables, where YAML has undone the escapes already
   */
  List<Token> tokenize(int from, boolean keepsBackslashes) {
    skipTo(Math.min(from, source.length()));
    for (int start = position; start < source.length(); start = Math.max(start + 1, position)) {
      TagType type = settings.tagStartingAt(source, start);
      if (type != null) {
        int content = start + settings.startOf(type).length();
        String sign = signAt(content);
        readText(start, sign, type != TagType.VARIABLE);
        skipTo(content + sign.length());
        if (type == TagType.COMMENT) {
          skipComment();
        } else {
          readTag(type, keepsBackslashes);
        }
      }
    }
    readText(source.length(), "", false);
    return tokens;
  }

  /** Reads the text before a tag that opens with this sign, which is "-", "+" or empty. */
  private void readText(int end, String sign, boolean beforeBlock) {
    int kept = end;
    if (sign.equals("-") || (sign.isEmpty() && beforeBlock && settings.stripsBeforeBlocks())) {
      while (kept > position
          && PythonText.isSpace(source.charAt(kept - 1))
          && (sign.equals("-") || source.charAt(kept - 1) != '\n')) {
        kept--;
      }
      boolean startsLine = kept == 0 || source.charAt(kept - 1) == '\n';
      kept = sign.equals("-") || startsLine ? kept : end;
    }
    if (kept > position) {
      tokens.add(
          new Token.Text(source.substring(position, kept).replace("\n", settings.lineBreak())));
    }
    skipTo(end);
  }

  private void skipComment() {
    String delimiter = settings.endOf(TagType.COMMENT);
    int end = source.indexOf(delimiter, position);
    if (end < 0) {
      throw mistake("a {# is never closed; if it is text, put it in {% raw %}...{% endraw %}");
    }
    String sign = end > position ? signAt(end - 1) : "";
    skipTo(end + delimiter.length());
    skipSpaceAfter(sign, true);
  }

  private void readTag(TagType type, boolean keepsBackslashes) {
    boolean isBlock = type == TagType.BLOCK;
    String content = contentUpTo(settings.endOf(type));
    int end = position + content.length();
    String sign = end > position ? signAt(end - 1) : "";
    sign = isBlock || sign.equals("-") ? sign : "";
    content = content.substring(0, content.length() - sign.length());
    skipTo(end + settings.endOf(type).length());
    if (isBlock && content.strip().equals("raw")) {
      skipSpaceAfter(sign, false);
      readRawText();
    } else {
      String expression = keepsBackslashes ? content.replace("\\", "\\\\") : content;
      tokens.add(isBlock ? tag(content) : new Token.Print(expression, line));
      skipSpaceAfter(sign, isBlock);
    }
  }

  private Tag tag(String content) {
    Matcher name = TAG_NAME.matcher(content);
    return name.find()
        ? new Tag(name.group().toLowerCase(Locale.ROOT), content.substring(name.end()), line)
        : new Tag(content.strip(), "", line);
  }

  /** What comes before the first delimiter that stands outside quotes and braces. */
  private String contentUpTo(String delimiter) {
    StringBuilder content = new StringBuilder();
    int braces = 0;
    char quote = 0;
    for (int i = position; i < source.length(); i++) {
      char next = source.charAt(i);
      if (quote == 0 && braces <= 0 && source.startsWith(delimiter, i)) {
        return content.toString();
      }
      // Jinja takes any white space between words, such as a pasted no-break space.
      content.append(quote == 0 && next != '\n' && PythonText.isSpace(next) ? ' ' : next);
      if (quote != 0) {
        if (next == '\\' && i + 1 < source.length()) {
          content.append(source.charAt(++i));
        }
        quote = next == quote ? 0 : quote;
      } else if (next == '\'' || next == '"') {
        quote = next;
      } else if (next == '{' || next == '}') {
        braces += next == '{' ? 1 : -1;
      }
    }
    throw mistake("a {{ or {% is never closed, or a quote inside it is not");
  }

  private void readRawText() {
    Matcher end =
        Pattern.compile(
                Pattern.quote(settings.startOf(TagType.BLOCK))
                    + "([-+]?)\\s*endraw\\s*([-+]?)"
                    + Pattern.quote(settings.endOf(TagType.BLOCK)))
            .matcher(source);
    if (!end.find(position)) {
      throw mistake("a block is not closed; each {% raw %} needs its {% endraw %}");
    }
    readText(end.start(), end.group(1), true);
    skipTo(end.end());
    skipSpaceAfter(end.group(2), true);
  }

  private String signAt(int index) {
    boolean isSign = source.startsWith("-", index) || source.startsWith("+", index);
    return isSign ? source.substring(index, index + 1) : "";
  }

  private void skipSpaceAfter(String sign, boolean afterBlock) {
    int end = position;
    if (sign.equals("-")) {
      while (end < source.length() && PythonText.isSpace(source.charAt(end))) {
        end++;
      }
    } else if (sign.isEmpty() && afterBlock && settings.trimsBlocks()) {
      end += source.startsWith("\n", end) ? 1 : 0;
    }
    skipTo(end);
  }

  private void skipTo(int end) {
    for (; position < end; position++) {
      line += source.charAt(position) == '\n' ? 1 : 0;
    }
  }

  private TemplateException mistake(String message) {
    state.moveToLine(line);
    return new TemplateException(message);
  }
}
