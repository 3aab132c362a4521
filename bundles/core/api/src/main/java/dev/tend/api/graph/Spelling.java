package dev.tend.api.graph;

import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;

/** Suggestions for misspelt words, so that every GAPI and kind words them alike. */
public final class Spelling {
  private static final int LONGEST_WORD = 500;

  private Spelling() {}

  /**
   * The end of a message about an unknown word: {@code ; did you mean "content"?} if one of the
   * known words is close, and otherwise a list of them.
   */
  public static String hint(String word, Collection<String> known) {
    Optional<String> nearest = nearest(word, known);
    if (nearest.isPresent()) {
      return "; did you mean \"" + nearest.get() + "\"?";
    }
    return known.isEmpty() || known.size() > 30
        ? ""
        : "; the choices are " + String.join(", ", new TreeSet<>(known));
  }

  /** The known word that a few slips of the finger would turn into this one. */
  public static Optional<String> nearest(String word, Collection<String> known) {
    if (word.length() > LONGEST_WORD) {
      return Optional.empty();
    }
    String typed = word.toLowerCase(Locale.ROOT);
    String best = null;
    int limit = Math.clamp((word.length() + 1) / 3, 1, 3);
    for (String candidate : known) {
      if (Math.abs(candidate.length() - word.length()) <= limit) {
        int distance = distance(typed, candidate.toLowerCase(Locale.ROOT));
        if (distance <= limit) {
          best = candidate;
          limit = distance - 1;
        }
      }
    }
    return Optional.ofNullable(best);
  }

  /** Counts insertions, deletions, replacements and swaps of neighbours. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
