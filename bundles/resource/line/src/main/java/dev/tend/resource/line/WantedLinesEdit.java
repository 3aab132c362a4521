package dev.tend.resource.line;

import dev.tend.api.Failure;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.LineEdit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Claims each run of lines that equals the content or was written last, and each line that matches.
 */
final class WantedLinesEdit extends LineEdit {
  private final LineSpec want;
  private final List<String> content;
  private final LinesFingerprint written;
  private final Predicate<String> matches;

  WantedLinesEdit(LineSpec want, LinesFingerprint written) {
    super("line", want.state() == Presence.EXISTS ? want.lines() : List.of());
    this.want = want;
    this.content = want.lines();
    this.written = written;
    this.matches = want.match().map(it -> PosixRegex.compile(it).asPredicate()).orElse(_ -> false);
  }

  @Override
  protected List<Integer> claim(List<String> lines) {
    List<Integer> claimed = new ArrayList<>();
    for (int start = 0; start < lines.size(); ) {
      int count = Math.max(declaredLinesAt(lines, start), written.linesAt(lines, start));
      for (int at = start; at < start + count; at++) {
        claimed.add(at);
      }
      start += Math.max(count, 1);
    }
    return claimed;
  }

  private int declaredLinesAt(List<String> lines, int start) {
    String line = lines.get(start);
    int end = Math.min(start + content.size(), lines.size());
    if (!content.isEmpty()
        && content.getFirst().equals(line)
        && content.equals(lines.subList(start, end))) {
      return content.size();
    }
    return matches.test(line) ? 1 : 0;
  }

  @Override
  protected void requireReplaceable(List<String> lines, List<Integer> claimed) throws Failure {
    List<Integer> others =
        claimed.stream()
            .filter(at -> matches.test(lines.get(at)) && !content.contains(lines.get(at)))
            .toList();
    if (want.state() == Presence.EXISTS && others.size() > 1) {
      throw new Failure(
              "match finds %d lines of %s, first %d and %d; narrow it to the one to replace"
                  .formatted(others.size(), want.file(), others.get(0) + 1, others.get(1) + 1))
          .untouched();
    }
  }
}
