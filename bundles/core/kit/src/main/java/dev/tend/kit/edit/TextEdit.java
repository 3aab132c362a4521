package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import java.util.List;
import java.util.Optional;

/** What one resource wants of a file's text. It does not touch the file, and may be asked often. */
public interface TextEdit {
  /** A text, and how it differs from the one that it was made from. With no diffs, it does not. */
  record Result(Change.Verb verb, Bytes text, List<Diff> diffs) {
    public static Result unchanged(Bytes text) {
      return new Result(Change.Verb.UPDATE, text, List.of());
    }
  }

  Result apply(Bytes text) throws Failure, InterruptedException;

  /**
   * Gives this edit's part of the text its earlier state. Empty if someone has changed that part.
   */
  Optional<Result> revert(Bytes text, Bytes earlier) throws Failure, InterruptedException;

  /** Whether the diffs may be shown although other users cannot read the file. */
  default boolean hasPublicDiffs() {
    return false;
  }
}
