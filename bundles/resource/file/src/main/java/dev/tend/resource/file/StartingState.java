package dev.tend.resource.file;

import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The state that a change starts from. It gives the change a fingerprint, by which a saved plan
 * notices that it is stale.
 *
 * @param below what the change does inside the folder
 */
record StartingState(@Nullable Entry found, @Nullable Entry source, TreePreview below) {
  Change change(Change.Verb verb, List<Diff> diffs, Action action) {
    String fingerprint = found == null ? "absent" : fingerprint(found.status());
    if (source != null) {
      fingerprint += " from " + fingerprint(source.status());
    }
    if (!below.isEmpty()) {
      below.addDiffs(diffs);
      fingerprint += " holding " + below.fingerprint();
    }
    Change change = Finding.change(verb, diffs, action).withFingerprint(fingerprint);
    // A package manager may be unpacking into the folder.
    boolean removesFolder = verb == Change.Verb.REMOVE && found instanceof Folder;
    return removesFolder || below.removes() ? change.waitingForPackages() : change;
  }

  /**
   * A folder's version changes with every entry that comes or goes, even one that is not managed.
   */
  static String fingerprint(Status status) {
    return status.type() == Status.Type.FOLDER
        ? "folder "
            + FileOwnership.octal(status.mode())
            + " "
            + status.owner()
            + ":"
            + status.group()
        : status.version();
  }
}
