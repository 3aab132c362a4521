package dev.tend.kit.edit;

import dev.tend.api.Failure;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Entry;
import java.nio.file.Path;

/**
 * Keeps an edit from putting a secret where other users could read it, unless the graph says so.
 */
final class SecretEditGuard {
  private static final int OTHERS_READ = 04;

  private SecretEditGuard() {}

  /**
   * Wraps a revision, so that it checks the file's owner and mode each time that it would add text.
   */
  static FileRewriter.Revision guarding(
      FileRewriter.Revision revision, Path path, Context context) {
    return text -> {
      TextEdit.Result result = revision.of(text);
      if (!result.diffs().isEmpty() && result.verb() != Change.Verb.REMOVE) {
        requirePrivate(path, context);
      }
      return result;
    };
  }

  private static void requirePrivate(Path path, Context context) throws Failure {
    try (Entry file = context.machine().disk().follow(path).orElse(null)) {
      if (file == null) {
        return;
      }
      if (file.mayBeSquatted() && !context.ownerSets(Uid.path(path), "owner")) {
        throw new Failure(
                "%s belongs to user %d, who may have made it first in a shared folder, and would get the secret; declare its owner with a file resource"
                    .formatted(path, file.status().owner()))
            .untouched();
      }
      if ((file.status().mode() & OTHERS_READ) != 0 && !context.ownerSets(Uid.path(path), "mode")) {
        throw new Failure(
                "%s has mode %04o, so every user could read the secret; declare its mode with a file resource, such as 0600"
                    .formatted(path, file.status().mode()))
            .untouched();
      }
    }
  }
}
