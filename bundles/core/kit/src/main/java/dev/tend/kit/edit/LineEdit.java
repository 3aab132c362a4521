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
import org.osgi.annotation.versioning.ConsumerType;

/**
 * An edit that claims some of a file's lines, and says what they should be. The wanted lines take
 * the place of the first claimed one, or go at the end. All other lines keep their bytes. Lines are
 * passed without their endings.
 */
@ConsumerType
public abstract class LineEdit implements TextEdit {
  private static final int LONGEST_SHOWN = 200;

  private final String label;
  private final List<String> wanted;

  /**
   * Makes an edit.
   *
   * @param label the name of its diff
   * @param wanted if there are none, the claimed lines are removed
   */
  protected LineEdit(String label, List<String> wanted) {
    this.label = label;
    this.wanted = List.copyOf(wanted);
  }

  /**
   * The indices of the lines that this edit manages, in ascending order. They must include the
   * wanted lines, once those are in the file.
   */
  protected abstract List<Integer> claim(List<String> lines);

  /** Whether a claimed line means the same as a wanted one, so that it need not be replaced. */
  protected boolean isEquivalent(String found, String wanted) {
    return found.equals(wanted);
  }

  /** Called before the claimed lines are replaced or removed. Throw to leave the file as it is. */
  protected void requireReplaceable(List<String> lines, List<Integer> claimed) throws Failure {}

  /** How a diff shows a line: by default in quotes, cut short, and without control characters. */
  protected String show(String line) {
    String start = line.length() > LONGEST_SHOWN ? line.substring(0, LONGEST_SHOWN) + "..." : line;
    return '"' + start.replace('\t', ' ').replaceAll("\\p{Cc}", "?") + '"';
  }

  /** The indices of the lines that pass a test, for {@link #claim}. */
  protected static List<Integer> indicesOf(List<String> lines, Predicate<String> test) {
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
    if (areWanted(found)) {
      return Result.unchanged(text);
    }
    requireReplaceable(lines, claimed);
    int place = claimed.isEmpty() ? lines.size() : claimed.getFirst();
    // Removing a run of lines can join the lines around it into another such run.
    for (; !claimed.isEmpty(); claimed = wanted.isEmpty() ? claim(lines) : List.of()) {
      lines.removeAt(claimed);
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
    if (!areWanted(found)) {
      return Optional.empty();
    }
    boolean onlyChange = apply(earlier).text().equals(text);
    return Optional.of(result(onlyChange ? earlier : restored(text, earlier), found, former));
  }

  /**
   * The first of the former lines takes the place of this edit's lines. Each further one goes after
   * the lines that came before it in the earlier text.
   */
  private Bytes restored(Bytes text, Bytes earlier) {
    TextLines lines = new TextLines(text);
    TextLines old = new TextLines(earlier);
    List<Integer> claimed = claim(lines);
    lines.removeAt(claimed);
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

  /**
   * The index after the last of the neighbours that can still be found in order, from the start.
   */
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

  /** The wanted lines may be in the file more than once. */
  private boolean areWanted(List<String> found) {
    if (found.isEmpty() || wanted.isEmpty()) {
      return found.size() == wanted.size();
    }
    return found.size() % wanted.size() == 0
        && IntStream.range(0, found.size())
            .allMatch(at -> isEquivalent(found.get(at), wanted.get(at % wanted.size())));
  }

  private Result result(Bytes text, List<String> from, List<String> to) {
    Change.Verb ifFound = to.isEmpty() ? Change.Verb.REMOVE : Change.Verb.UPDATE;
    Change.Verb verb = from.isEmpty() ? Change.Verb.CREATE : ifFound;
    return new Result(verb, text, List.of(Diff.of(label, shown(from), shown(to))));
  }

  private Optional<String> shown(List<String> lines) {
    String more = lines.size() > 5 ? " and " + (lines.size() - 5) + " more" : "";
    return lines.isEmpty()
        ? Optional.empty()
        : Optional.of(lines.stream().limit(5).map(this::show).collect(joining(", ")) + more);
  }
}
