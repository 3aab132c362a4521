package dev.tend.engine.secret;

import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import dev.tend.engine.bind.ResourceSecrets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Shows those lines of a text that are known to hold no secret. Any other line may hold an earlier
 * secret that Tend no longer knows, so it is hidden.
 */
final class LineRedactor {
  private static final String HIDDEN = "(hidden)";

  /** A line of a value that has secret parts. It spans several lines if one of the secrets does. */
  private record SecretLine(String text, String redacted) {}

  private final Set<String> publicLines = new HashSet<>();
  private final Set<String> redactedLines = new LinkedHashSet<>();
  private final Map<String, List<SecretLine>> byFirstLine = new HashMap<>();

  /** Learns the lines of a value that the graph holds now. */
  void learn(Value.Text value) {
    String text = value.text();
    Deque<SecretPart> parts = new ArrayDeque<>(value.secretParts());
    for (int start = 0; start < text.length(); ) {
      StringBuilder redacted = new StringBuilder();
      int shown = start;
      int end = endOfLine(text, start);
      while (!parts.isEmpty() && parts.getFirst().start() <= end) {
        SecretPart part = parts.removeFirst();
        redacted.append(text, shown, part.start()).append(ResourceSecrets.MASK);
        shown = part.end();
        end = endOfLine(text, shown);
      }
      String line = text.substring(start, end);
      if (redacted.isEmpty()) {
        publicLines.add(line);
      } else {
        redactedLines.add(redacted.append(text, shown, end).toString());
        byFirstLine
            .computeIfAbsent(line.substring(0, endOfLine(line, 0)), _ -> new ArrayList<>())
            .add(new SecretLine(line, redacted.toString()));
      }
      start = end + 1;
    }
  }

  /** Learns the lines of a text whose secrets, if it had any, have been masked. */
  void learnRedacted(String text) {
    for (String line : text.split("\n", -1)) {
      (line.contains(ResourceSecrets.MASK) ? redactedLines : publicLines).add(line);
    }
  }

  String redact(String text) {
    StringBuilder shown = new StringBuilder();
    String last = "";
    for (int start = 0; start < text.length(); ) {
      int end = endOfLine(text, start);
      String line = text.substring(start, end);
      SecretLine known = secretLineAt(text, start, line);
      if (known != null) {
        line = known.redacted();
        end = start + known.text().length();
      } else if (!publicLines.contains(line)) {
        line = outline(line);
      }
      // Consecutive hidden lines are shown as one, so that the length of a secret is not revealed.
      if (!(line.equals(HIDDEN) && last.equals(HIDDEN))) {
        boolean endsInSecret = line.endsWith(HIDDEN) || line.endsWith(ResourceSecrets.MASK);
        shown.append(line).append(end < text.length() || endsInSecret ? "\n" : "");
      }
      last = line;
      start = end + 1;
    }
    return shown.toString();
  }

  private @Nullable SecretLine secretLineAt(String text, int start, String firstLine) {
    for (SecretLine line : byFirstLine.getOrDefault(firstLine, List.of())) {
      int end = start + line.text().length();
      if (text.startsWith(line.text(), start) && endOfLine(text, end) == end) {
        return line;
      }
    }
    return null;
  }

  /** Keeps the public words that an unknown line shares with a line that holds a secret. */
  private String outline(String line) {
    String best = HIDDEN;
    for (String redacted : redactedLines) {
      String before = redacted.substring(0, redacted.indexOf(ResourceSecrets.MASK));
      String after =
          redacted.substring(
              redacted.lastIndexOf(ResourceSecrets.MASK) + ResourceSecrets.MASK.length());
      if (!before.isBlank() && line.startsWith(before)) {
        String outline = before + HIDDEN + (line.endsWith(after) ? after : "");
        best = outline.length() > best.length() ? outline : best;
      }
    }
    return best;
  }

  private static int endOfLine(String text, int from) {
    int end = text.indexOf('\n', from);
    return end < 0 ? text.length() : end;
  }
}
