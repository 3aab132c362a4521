package dev.tend.kit.edit;

import static java.util.stream.Collectors.joining;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * An edit that claims some of a file's lines, and says what they should be. The wanted lines take
 * the place of the first claimed one, or go at the end. Lines are given without their endings.
 */
public abstract class LineEdit implements TextEdit {
  private static final int LONGEST_SHOWN = 200;

  private final String label;
  private final List<String> wanted;

  /** The label names the lines in a diff. With no lines wanted, the claimed ones are removed. */
  protected LineEdit(String label, List<String> wanted) {
    this.label = label;
    this.wanted = List.copyOf(wanted);
  }

  /** The indices of the lines that are this edit's business, ascending. */
  protected abstract List<Integer> claim(List<String> lines);

  /** Whether a claimed line says what the wanted one does, perhaps in other words. */
  protected boolean isRight(String line) {
    return wanted.contains(line);
  }

  /** May refuse to replace the claimed lines. */
  protected void requireReplaceable(List<String> lines, List<Integer> claimed) throws Failure {}

  /** How a diff shows a line. */
  protected String show(String line) {
    String start = line.length() > LONGEST_SHOWN ? line.substring(0, LONGEST_SHOWN) + "..." : line;
    return '"' + start.replace('\t', ' ').replaceAll("\\p{Cc}", "?") + '"';
  }

  protected static List<Integer> where(List<String> lines, Predicate<String> test) {
    return IntStream.range(0, lines.size()).filter(at -> test.test(lines.get(at))).boxed().toList();
  }

  /** The lines of a text that this edit claims. */
  public final List<String> claimedIn(Bytes text) {
    TextLines lines = new TextLines(text);
    return claim(lines).stream().map(lines::get).toList();
  }

  @Override
  public final Result apply(Bytes text) throws Failure {
    TextLines lines = new TextLines(text);
    List<Integer> claimed = claim(lines);
    List<String> found = claimed.stream().map(lines::get).toList();
    if (areRight(found)) {
      return Result.unchanged(text);
    }
    requireReplaceable(lines, claimed);
    int place = claimed.isEmpty() ? lines.size() : claimed.getFirst();
    // Taking a run of lines out can make a new one of those around it.
    for (; !claimed.isEmpty(); claimed = wanted.isEmpty() ? claim(lines) : List.of()) {
      lines.drop(claimed);
    }
    for (String line : wanted) {
      lines.insert(place++, line);
    }
    return result(lines.bytes(), found, wanted);
  }

  @Override
  public final Optional<Result> revert(Bytes text, Bytes earlier) throws Failure {
    List<String> found = claimedIn(text);
    List<String> former = claimedIn(earlier);
    if (found.equals(former)) {
      return Optional.of(Result.unchanged(text));
    }
    if (!areRight(found)) {
      return Optional.empty();
    }
    boolean onlyChange = apply(earlier).text().equals(text);
    return Optional.of(result(onlyChange ? earlier : restored(text, earlier), found, former));
  }

  /** The first former line takes the place of this edit's. Others go after their old neighbours. */
  private Bytes restored(Bytes text, Bytes earlier) {
    TextLines lines = new TextLines(text);
    TextLines old = new TextLines(earlier);
    List<Integer> claimed = claim(lines);
    lines.drop(claimed);
    int previous = -1;
    int place = claimed.isEmpty() ? 0 : claimed.getFirst();
    for (int line : claim(old)) {
      if (previous >= 0 || claimed.isEmpty()) {
        place = placeAfter(old.subList(previous + 1, line), lines, place);
      }
      lines.insert(place++, old, line);
      previous = line;
    }
    return lines.bytes();
  }

  /** The place after as many of the neighbours as still come in order, from the start on. */
  private static int placeAfter(List<String> neighbours, TextLines lines, int start) {
    Map<String, Deque<Integer>> places = new HashMap<>();
    for (int at = start; at < lines.size(); at++) {
      places.computeIfAbsent(lines.get(at), _ -> new ArrayDeque<>()).add(at);
    }
    int place = start;
    for (String neighbour : neighbours) {
      Deque<Integer> left = places.getOrDefault(neighbour, new ArrayDeque<>(0));
      while (!left.isEmpty() && left.getFirst() < place) {
        left.removeFirst();
      }
      place = left.isEmpty() ? place : left.removeFirst() + 1;
    }
    return place;
  }

  private boolean areRight(List<String> found) {
    return wanted.isEmpty()
        ? found.isEmpty()
        : !found.isEmpty() && found.stream().allMatch(this::isRight);
  }

  private Result result(Bytes text, List<String> from, List<String> to) {
    Change.Verb verb =
        from.isEmpty()
            ? Change.Verb.CREATE
            : to.isEmpty() ? Change.Verb.REMOVE : Change.Verb.UPDATE;
    return new Result(verb, text, List.of(Diff.of(label, shown(from), shown(to))));
  }

  private Optional<String> shown(List<String> lines) {
    String more = lines.size() > 5 ? " and " + (lines.size() - 5) + " more" : "";
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(lines.stream().limit(5).map(this::show).collect(joining(", ")) + more);
  }
}
