package dev.tend.resource.line;

import dev.tend.api.Failure;
import dev.tend.kit.Presence;
import dev.tend.kit.edit.LineEdit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Claims each run of lines that equals the content, and each line that matches. */
final class WantedLinesEdit extends LineEdit {
  private final LineKind.Spec want;
  private final List<String> content;
  private final Optional<Predicate<String>> matches;

  WantedLinesEdit(LineKind.Spec want) {
    this(want, _ -> false);
  }

  /** The lines that the resource has written earlier count as matches. */
  WantedLinesEdit(LineKind.Spec want, Predicate<String> written) {
    super("line", want.state() == Presence.EXISTS ? want.lines() : List.of());
    this.want = want;
    this.content = want.lines();
    this.matches = want.match().map(it -> PosixRegex.compile(it).asPredicate().or(written));
  }

  @Override
  protected List<Integer> claim(List<String> lines) {
    if (matches.isPresent()) {
      return indicesOf(lines, matches.get().or(content::contains));
    }
    List<Integer> claimed = new ArrayList<>();
    int start = 0;
    while (start + content.size() <= lines.size()) {
      int end = start + content.size();
      boolean found =
          content.getFirst().equals(lines.get(start)) && content.equals(lines.subList(start, end));
      if (found) {
        IntStream.range(start, end).forEach(claimed::add);
      }
      start = found ? end : start + 1;
    }
    return claimed;
  }

  @Override
  protected void requireReplaceable(List<String> lines, List<Integer> claimed) throws Failure {
    List<Integer> others = claimed.stream().filter(at -> !content.contains(lines.get(at))).toList();
    if (want.state() == Presence.EXISTS && others.size() > 1) {
      throw new Failure(
              "match finds %d lines of %s, first %d and %d; narrow it to the one to replace"
                  .formatted(others.size(), want.file(), others.get(0) + 1, others.get(1) + 1))
          .untouched();
    }
  }
}
