package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.Invocation;
import dev.tend.service.template.runtime.PythonText;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.SizeLimits;
import dev.tend.service.template.runtime.TemplateException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;

/** The filter {@code wordwrap}, which breaks lines where Python's {@code textwrap} does. */
record WordWrapper(RenderState state, int width, boolean breaksWords, boolean breaksAtHyphens) {
  private static final String AT_SPACES =
      "(?<=[\\t-\\r ])(?![\\t-\\r ])|(?<![\\t-\\r ])(?=[\\t-\\r ])";
  private static final Pattern SPACE_BREAKS = Pattern.compile(AT_SPACES);

  /** Also after a hyphen that has two letters on each side, and around a dash of several. */
  private static final Pattern ALL_BREAKS =
      Pattern.compile(
          (AT_SPACES + "|(?<=LL-|L-L-)(?=L-?L)|(?<=P)(?=-{2,80}\\w)|(?<=-)(?=\\w)(?<=P-{2,80})")
              .replace("L", "[\\w&&\\D]")
              .replace("P", "[\\w!\"'&.,?]"),
          Pattern.UNICODE_CHARACTER_CLASS);

  static String wrap(Invocation call) {
    int width = Math.clamp(call.optionalLong("width", 79), 0, Integer.MAX_VALUE);
    boolean breaksWords = Conversions.isTrue(call.optional("break_long_words", true));
    Object given = call.unlessNone("wrapstring");
    String newline = given == null ? "\n" : Conversions.toText(given);
    boolean breaksAtHyphens = Conversions.isTrue(call.optional("break_on_hyphens", true));
    if (width == 0) {
      throw new TemplateException("wordwrap needs a width of at least 1");
    }
    WordWrapper wrapper = new WordWrapper(call.state(), width, breaksWords, breaksAtHyphens);
    StringBuilder text = new StringBuilder();
    String before = "";
    for (String paragraph : PythonText.lines(call.strictText())) {
      for (String line : wrapper.lines(paragraph)) {
        SizeLimits.append(text, before + line);
        before = newline;
      }
    }
    return text.toString();
  }

  private List<String> lines(String paragraph) {
    state.countSteps(1L + paragraph.length() / 10);
    Deque<String> chunks =
        new ArrayDeque<>(List.of((breaksAtHyphens ? ALL_BREAKS : SPACE_BREAKS).split(paragraph)));
    List<String> lines = new ArrayList<>();
    while (!chunks.isEmpty()) {
      if (!lines.isEmpty() && isBlank(chunks.getFirst())) {
        chunks.removeFirst();
      }
      List<String> line = fill(chunks);
      if (!line.isEmpty() && isBlank(line.getLast())) {
        line.removeLast();
      }
      if (!line.isEmpty()) {
        lines.add(String.join("", line));
      }
    }
    return lines.isEmpty() ? List.of("") : lines;
  }

  /** Takes the chunks that fit in one line, and the start of one that fits in no line. */
  private List<String> fill(Deque<String> chunks) {
    List<String> line = new ArrayList<>();
    int room = width;
    while (!chunks.isEmpty() && PythonText.length(chunks.getFirst()) <= room) {
      room -= PythonText.length(chunks.getFirst());
      line.add(chunks.removeFirst());
    }
    if (chunks.isEmpty() || PythonText.length(chunks.getFirst()) <= width) {
      return line;
    } else if (breaksWords) {
      String word = chunks.removeFirst();
      state.countResult(word);
      String start = PythonText.slice(word, 0, room);
      int hyphen = breaksAtHyphens ? start.lastIndexOf('-') : -1;
      if (hyphen > 0 && !start.substring(0, hyphen).matches("-*")) {
        start = start.substring(0, hyphen + 1);
      }
      line.add(start);
      chunks.addFirst(word.substring(start.length()));
    } else if (line.isEmpty()) {
      line.add(chunks.removeFirst());
    }
    return line;
  }

  private static boolean isBlank(String chunk) {
    return PythonText.stripStart(chunk, PythonText::isSpace).isEmpty();
  }
}
