package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The filters that write and strip HTML and XML. */
final class HtmlFilters {
  static final String NAMES = "escape e forceescape safe striptags xmlattr urlize";

  private static final Pattern ENTITY =
      Pattern.compile("&(?:#([0-9]{1,7});?|#[xX](\\p{XDigit}{1,6});?|(\\p{Alnum}{1,32});)");
  private static final List<String> ENTITY_NAMES =
      List.of(
          ("amp lt gt quot apos nbsp copy reg trade laquo raquo ndash mdash hellip euro deg middot"
                  + " lsquo rsquo ldquo rdquo")
              .split(" ", -1));
  private static final String ENTITY_CHARACTERS = "&<>\"'\u00a0©®™«»–—…€°·‘’“”";

  private HtmlFilters() {}

  static Object apply(Invocation call) {
    RenderState state = call.state();
    return switch (call.name()) {
      case "escape", "e" ->
          state.isMarkup(call.subject()) ? call.subject() : state.asMarkup(escape(call.printed()));
      case "forceescape" -> state.asMarkup(escape(call.printed()));
      case "safe" -> state.asMarkup(call.printed());
      case "striptags" -> stripTags(call.printed());
      case "xmlattr" -> attributes(call);
      case "urlize" -> LinkWriter.urlize(call);
      default -> throw new AssertionError(call.name());
    };
  }

  static String escape(String text) {
    StringBuilder escaped = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      switch (text.charAt(i)) {
        case '&' -> SizeLimits.append(escaped, "&amp;");
        case '<' -> SizeLimits.append(escaped, "&lt;");
        case '>' -> SizeLimits.append(escaped, "&gt;");
        case '"' -> SizeLimits.append(escaped, "&#34;");
        case '\'' -> SizeLimits.append(escaped, "&#39;");
        default -> escaped.append(text.charAt(i));
      }
    }
    return escaped.toString();
  }

  private static String stripTags(String html) {
    String text = without(without(html, "<!--", "-->"), "<", ">");
    return ENTITY
        .matcher(String.join(" ", PythonText.words(text, -1)))
        .replaceAll(entity -> {
          String name = entity.group(3);
          int digits = entity.group(1) != null ? 1 : 2;
          if (name == null) {
            int code = Integer.parseInt(entity.group(digits), digits == 1 ? 10 : 16);
            return Matcher.quoteReplacement(Character.toString(code));
          } else if (!ENTITY_NAMES.contains(name)) {
            throw new TemplateException(
                "striptags knows only the common named entities; write others as &#NUMBER;");
          }
          return String.valueOf(ENTITY_CHARACTERS.charAt(ENTITY_NAMES.indexOf(name)));
        });
  }

  private static String without(String text, String open, String close) {
    StringBuilder rest = new StringBuilder();
    int copied = 0;
    for (int start, end;
        (start = text.indexOf(open, copied)) >= 0
            && (end = text.indexOf(close, start + open.length())) >= 0;
        copied = end + close.length()) {
      rest.append(text, copied, start);
    }
    return rest + text.substring(copied);
  }

  private static String attributes(Invocation call) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<?, ?> entry : Conversions.toMap(call.subject()).entrySet()) {
      String name = entry.getKey().toString();
      Object value = entry.getValue();
      if (name.matches("(?s).*[\\s/>=].*")) {
        throw new TemplateException("to xmlattr, a name cannot have a space, /, > or =");
      } else if (Conversions.isDefined(value) && !(value instanceof NoneValue)) {
        String shown = Conversions.print(value);
        SizeLimits.append(
            text,
            " "
                + escape(name)
                + "=\""
                + (call.state().isMarkup(value) ? shown : escape(shown))
                + '"');
      }
    }
    boolean leadingSpace = Conversions.isTrue(call.optional("autospace", true));
    return text.substring(leadingSpace || text.isEmpty() ? 0 : 1);
  }
}
