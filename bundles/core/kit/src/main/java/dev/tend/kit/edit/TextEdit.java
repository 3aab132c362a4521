package dev.tend.kit.edit;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import java.util.List;
import java.util.Optional;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * What one resource wants of a file's text. It is a function from text to text that never touches
 * the file, and may be called many times for one change.
 */
@ConsumerType
public interface TextEdit {
  /** An edited text, and how it differs from the original. With no diffs, it does not differ. */
  record Result(Change.Verb verb, Bytes text, List<Diff> diffs) {
    /** The result for a text that is already as wanted. */
    public static Result unchanged(Bytes text) {
      return new Result(Change.Verb.UPDATE, text, List.of());
    }
  }

  /**
   * Makes the edit. Applied to its own result, it must find no diffs.
   *
   * @param text empty if the file is missing
   * @throws Failure to refuse the text, which fails this resource and no other edit of the file
   */
  Result apply(Bytes text) throws Failure, InterruptedException;

  /**
   * Puts this edit's part of the text back as it was, and keeps the rest.
   *
   * @param earlier the whole text before the resource first changed the file
   * @return nothing if someone else has changed that part since
   */
  Optional<Result> revert(Bytes text, Bytes earlier) throws Failure, InterruptedException;

  /** Whether the diffs may be shown although other users cannot read the file. */
  default boolean hasPublicDiffs() {
    return false;
  }
}
