package dev.tend.control.view;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.DiffAlgorithmListener;
import com.github.difflib.algorithm.myers.MyersDiff;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.tend.api.kind.Diff;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;

/** The hunks of a unified diff, bounded in time and in length. */
public final class UnifiedDiff {
  static final int MAX_LINES = 1000;
  public static final int MAX_LINE_LENGTH = 1000;
  private static final int CONTEXT = 3;
  private static final int HEADER_LINES = 2;

  private UnifiedDiff() {}

  /** The lines have no line feed, but may hold any other character. */
  public static List<String> of(Diff.Texts texts) {
    List<String> found = linesOf(texts.found());
    List<String> diff =
        UnifiedDiffUtils.generateUnifiedDiff(
            found.isEmpty() ? null : "found",
            "wanted",
            found,
            patch(found, linesOf(texts.wanted())),
            CONTEXT);
    int end = Math.min(diff.size(), HEADER_LINES + MAX_LINES);
    List<String> lines = new ArrayList<>();
    for (String line : diff.subList(Math.min(HEADER_LINES, end), end)) {
      boolean ended = line.endsWith("\n");
      lines.add(
          OutcomeText.shortened(
              ended ? line.substring(0, line.length() - 1) : line, MAX_LINE_LENGTH));
      if (!ended && !line.startsWith("@")) {
        lines.add("\\ No newline at end of file");
      }
    }
    if (end < diff.size()) {
      lines.add("\\ " + (diff.size() - end) + " more lines are not shown");
    }
    return lines;
  }

  /** Each line keeps its line feed, so that a missing final line feed shows as a difference. */
  private static List<String> linesOf(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split("(?<=\n)", 0));
  }

  private static Patch<String> patch(List<String> found, List<String> wanted) {
    try {
      return DiffUtils.diff(found, wanted, new MyersDiff<String>(), new SearchLimit());
    } catch (CancellationException tooDifferent) {
      Patch<String> whole = new Patch<>();
      whole.addDelta(new ChangeDelta<>(new Chunk<>(0, found), new Chunk<>(0, wanted)));
      return whole;
    }
  }

  /** Ends the search for the shortest diff, whose cost grows with the square of the edits. */
  private static final class SearchLimit implements DiffAlgorithmListener {
    private static final int MAX_EDITS = 2 * MAX_LINES;

    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);

    @Override
    public void diffStart() {}

    @Override
    public void diffStep(int edits, int most) {
      if (edits > MAX_EDITS || System.nanoTime() - deadline > 0) {
        throw new CancellationException();
      }
    }

    @Override
    public void diffEnd() {}
  }
}
