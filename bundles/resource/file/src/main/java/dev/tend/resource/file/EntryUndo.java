package dev.tend.resource.file;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.entry.DesiredEntry;
import dev.tend.resource.file.entry.EntryDiffs;
import dev.tend.resource.file.entry.EntryTypeNames;
import dev.tend.resource.file.record.PriorStateRecorder;
import dev.tend.resource.file.record.RecordedPriorState;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The undo of a resource that has left its graph: its check, and its action, which examines
 * everything again.
 */
final class EntryUndo extends MultiStepAction {
  private static final int MAX_REASONS = 5;

  private final FileSpec want;
  private final Context context;
  private final RecordedPriorState past;

  EntryUndo(FileSpec want, Context context, RecordedPriorState past) {
    super(past.namesIn("").isEmpty() ? 1 : OpenFilePermits.FOR_TREE);
    this.want = want;
    this.context = context;
    this.past = past;
  }

  Finding check() throws IOException, InterruptedException {
    PriorStateRecorder recorder = new PriorStateRecorder(want, context);
    Preview preview = new Preview(recorder);
    UndoWalk walk = new UndoWalk(want, context, past, preview);
    Change.Verb verb = walk.run() ? Change.Verb.REMOVE : Change.Verb.UPDATE;
    List<String> spared = walk.spared();
    if (preview.isEmpty()) {
      return spared.isEmpty() ? Finding.inOrder() : Finding.spared(summary(spared));
    }
    List<Diff> diffs = preview.diffs;
    preview.addDiffs(diffs);
    if (!spared.isEmpty()) {
      diffs.add(Diff.of("spare", Optional.empty(), summary(spared)));
    }
    Change change = Finding.change(verb, diffs, this);
    change = preview.removes() ? change.waitingForPackages() : change;
    return recorder.attachTo(change.withFingerprint(preview.fingerprint()), false);
  }

  @Override
  void perform() throws IOException, InterruptedException {
    UndoWalk walk = new UndoWalk(want, context, past, new TreeWriter(this, context));
    var _ = walk.run();
    if (!walk.spared().isEmpty()) {
      context.log().warn("not all was undone: " + summary(walk.spared()));
    }
  }

  private static String summary(List<String> reasons) {
    int shown = Math.min(reasons.size(), MAX_REASONS);
    return String.join("; ", reasons.subList(0, shown))
        + (shown < reasons.size() ? "; and " + (reasons.size() - shown) + " more" : "");
  }

  /** A preview that also describes the top entry, field by field. */
  private final class Preview extends TreePreview {
    final List<Diff> diffs = new ArrayList<>();

    Preview(PriorStateRecorder recorder) {
      super(recorder);
    }

    @Override
    public void write(Location location, DesiredEntry desired, @Nullable Entry old)
        throws IOException {
      super.write(location, desired, old);
      if (location.relative().isEmpty()) {
        Access access = desired.accessWhenReplacing(old);
        diffs.addAll(new EntryDiffs(want, context).ofTypeAndContent(desired, old, access));
        if (old != null && old.status().type() == desired.type()) {
          diffs.addAll(FileOwnership.diffs(old.status(), access));
        }
      }
    }

    @Override
    public @Nullable Folder makeFolder(Location location, Access access) throws IOException {
      if (location.relative().isEmpty()) {
        diffs.add(Diff.of("type", Optional.empty(), EntryTypeNames.of(Status.Type.FOLDER)));
      }
      return super.makeFolder(location, access);
    }

    @Override
    public void setAccess(Location location, Entry found, Access access) throws IOException {
      super.setAccess(location, found, access);
      if (location.relative().isEmpty()) {
        diffs.addAll(FileOwnership.diffs(found.status(), access));
      }
    }

    @Override
    public void remove(Location location, Entry found) throws IOException {
      super.remove(location, found);
      if (location.relative().isEmpty()) {
        diffs.add(Diff.of("type", EntryTypeNames.of(found.status().type()), Optional.empty()));
      }
    }
  }
}
