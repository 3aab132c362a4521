package dev.tend.cli.show;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.engine.Outcome;

/** An outcome as one line. */
final class Wording {
  private static final int LONGEST_SIDE = 120;

  private Wording() {}

  static String of(Outcome outcome) {
    return outcome.id()
        + ": "
        + switch (outcome.result()) {
          case UNCHANGED -> outcome.spared() ? "spared: " + outcome.reason() : "in order";
          case CHANGED -> change(outcome);
          case FAILED -> "failed: " + outcome.reason();
          case SKIPPED -> "skipped: " + outcome.reason();
          case UNKNOWN -> "unknown until an earlier change is made: " + outcome.reason();
        };
  }

  static String change(Outcome outcome) {
    StringBuilder line = new StringBuilder(outcome.noop() ? "would be " : "");
    line.append(
        switch (outcome.verb().orElse(Change.Verb.UPDATE)) {
          case CREATE -> "created";
          case UPDATE -> "changed";
          case REFRESH -> "refreshed";
          case REMOVE -> outcome.restores() ? "restored" : "removed";
        });
    String separator = " (";
    for (Diff diff : outcome.diffs()) {
      line.append(separator).append(diff.field()).append(": ");
      if (diff.found().isPresent()) {
        line.append(shortened(diff.found().get())).append(" -> ");
      }
      line.append(shortened(diff.wanted().orElse("nothing")));
      separator = ", ";
    }
    return line.append(outcome.diffs().isEmpty() ? "" : ")").toString();
  }

  private static String shortened(String side) {
    return side.codePointCount(0, side.length()) <= LONGEST_SIDE
        ? side
        : side.substring(0, side.offsetByCodePoints(0, LONGEST_SIDE)) + "...";
  }
}
