package dev.tend.gapi.yaml.template;

import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Rewrites a template so that the library reads it as Jinja does. The result has the usual
 * delimiters, no raw blocks, and none of the white space that Jinja drops. Dropped line breaks go
 * into comments, so that every tag stays on its line.
 */
final class Normalizer {
  private static final String BLOCK = "block";
  private static final String VARIABLE = "variable";
  private static final String COMMENT = "comment";
  private static final Pattern BRACE_THAT_MAY_OPEN = Pattern.compile("\\{(?=[{%#]|\\z)");

  private final String source;
  private final Settings settings;
  private final Rendering rendering;
  private final StringBuilder result = new StringBuilder();
  private int position;

  private Normalizer(String source, Rendering rendering) {
    // Jinja drops the last line break. withFinalLineBreaks makes up for it.
    this.source = source.endsWith("\n") ? source.substring(0, source.length() - 1) : source;
    this.settings = new Settings(this.source);
    this.rendering = rendering;
  }

  static String normalize(String source, Rendering rendering) {
    return new Normalizer(source, rendering).run();
  }

  /** As in Ansible, the text ends in at least as many line breaks as its template. */
  static String withFinalLineBreaks(String text, String source) {
    return text + "\n".repeat(Math.max(0, finalLineBreaks(source) - finalLineBreaks(text)));
  }

  private static int finalLineBreaks(String text) {
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) == '\n') {
      end--;
    }
    return text.length() - end;
  }

  private String run() {
    dropTo(settings.headerLength());
    List<String> tags =
        Stream.of(BLOCK, VARIABLE, COMMENT)
            .sorted(Comparator.comparingInt(tag -> -settings.start(tag).length()))
            .toList();
    String anyStart =
        tags.stream()
            .map(tag -> Pattern.quote(settings.start(tag)))
            .collect(Collectors.joining("|"));
    Matcher start = Pattern.compile("(" + anyStart + ")([-+]?)").matcher(source);
    while (start.find(position)) {
      String tag =
          tags.stream()
              .filter(it -> settings.start(it).equals(start.group(1)))
              .findFirst()
              .orElseThrow();
      copyText(start.start(), start.group(2), !tag.equals(VARIABLE));
      position = start.end();
      if (tag.equals(COMMENT)) {
        dropComment();
      } else {
        copyTag(tag);
      }
    }
    copyText(source.length(), "", false);
    return result.toString();
  }

  /** Copies the text before a tag that opens with this sign. */
  private void copyText(int end, String sign, boolean beforeBlock) {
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
    result.append(
        BRACE_THAT_MAY_OPEN.matcher(source.substring(position, kept)).replaceAll("{{ '{' }}"));
    position = kept;
    dropTo(end);
  }

  private void dropComment() {
    int end = source.indexOf(settings.end(COMMENT), position);
    if (end < 0) {
      throw mistake("a {# is never closed; if it is text, put it in {% raw %}...{% endraw %}");
    }
    String sign = signBefore(end);
    dropTo(end + settings.end(COMMENT).length());
    dropSpaceAfter(sign, true);
  }

  private void copyTag(String tag) {
    boolean block = tag.equals(BLOCK);
    StringBuilder content = new StringBuilder();
    int end = findEnd(settings.end(tag), content);
    String sign = signBefore(end);
    sign = block || sign.equals("-") ? sign : "";
    content.setLength(content.length() - sign.length());
    int after = end + settings.end(tag).length();
    if (block && content.toString().strip().equals("raw")) {
      dropTo(after);
      dropSpaceAfter(sign, false);
      copyRawText();
      return;
    }
    result.append(block ? "{% " : "{{ ").append(content).append(block ? " %}" : " }}");
    position = after;
    dropSpaceAfter(sign, block);
  }

  /** Finds a tag's end outside quotes and braces, and gathers what comes before it. */
  private int findEnd(String delimiter, StringBuilder content) {
    int braces = 0;
    char quote = 0;
    for (int i = position; i < source.length(); i++) {
      char next = source.charAt(i);
      if (quote == 0 && braces <= 0 && source.startsWith(delimiter, i)) {
        return i;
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
        // The library would take the ends of two nested maps for the end of the tag.
        content.append(' ');
      }
    }
    throw mistake("a {{ or {% is never closed, or a quote inside it is not");
  }

  private void copyRawText() {
    Matcher end =
        Pattern.compile(
                Pattern.quote(settings.start(BLOCK))
                    + "([-+]?)\\s*endraw\\s*([-+]?)"
                    + Pattern.quote(settings.end(BLOCK)))
            .matcher(source);
    if (!end.find(position)) {
      throw mistake("a block is not closed; each {% raw %} needs its {% endraw %}");
    }
    copyText(end.start(), end.group(1), true);
    dropTo(end.end());
    dropSpaceAfter(end.group(2), true);
  }

  private String signBefore(int end) {
    char last = end > position ? source.charAt(end - 1) : ' ';
    return last == '-' || last == '+' ? String.valueOf(last) : "";
  }

  private void dropSpaceAfter(String sign, boolean afterBlock) {
    int end = position;
    if (sign.equals("-")) {
      while (end < source.length() && PythonText.isSpace(source.charAt(end))) {
        end++;
      }
    } else if (sign.isEmpty() && afterBlock && settings.trimsBlocks()) {
      end += source.startsWith("\n", end) ? 1 : 0;
    }
    dropTo(end);
  }

  private void dropTo(int end) {
    int breaks = lineBreaks(position, end);
    if (breaks > 0) {
      result.append("{# ").repeat('\n', breaks).append(" #}");
    }
    position = end;
  }

  private int lineBreaks(int from, int to) {
    int count = 0;
    for (int i = from; i < to; i++) {
      count += source.charAt(i) == '\n' ? 1 : 0;
    }
    return count;
  }

  private Mistake mistake(String message) {
    rendering.setLineNumber(1 + lineBreaks(0, position));
    return new Mistake(message);
  }
}
