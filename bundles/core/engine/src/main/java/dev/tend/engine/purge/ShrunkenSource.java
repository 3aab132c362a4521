package dev.tend.engine.purge;

import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Status;
import dev.tend.engine.compile.Step;
import java.util.Map;
import java.util.Set;

/**
 * A mirror's source that has lost entries whose copies are still there. Times are those of {@link
 * System#nanoTime}.
 *
 * @param missing the copies
 * @param empty whether the source holds no file at all
 * @param version differs whenever anything in the source does
 * @param since when the first of the entries was missed
 * @param changedAt when a check last found the source changed
 * @param seenAt when a check last looked
 */
record ShrunkenSource(
    Step mirror,
    Set<Uid> missing,
    boolean empty,
    long version,
    long since,
    long changedAt,
    long seenAt) {

  static boolean holdsNoFile(Map<Uid, Status> listing) {
    return listing.values().stream().allMatch(status -> status.type() == Status.Type.FOLDER);
  }

  static long versionOf(Map<Uid, Status> listing) {
    long sum = 0;
    for (Map.Entry<Uid, Status> entry : listing.entrySet()) {
      sum += (entry.getKey().key() + "\0" + entry.getValue().version()).hashCode();
    }
    return sum;
  }

  /**
   * For how long checks have found the source unchanged. The time since the last check does not
   * count.
   */
  long unchangedFor() {
    return seenAt - changedAt;
  }
}
