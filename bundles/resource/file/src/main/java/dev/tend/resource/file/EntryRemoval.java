package dev.tend.resource.file;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.resource.file.entry.EntryTypeNames;
import dev.tend.resource.file.entry.PreconditionException;
import dev.tend.resource.file.record.PriorStateRecorder;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The check of an entry that should be absent, and its action. */
final class EntryRemoval extends MultiStepAction {
  private final FileSpec want;
  private final Context context;

  EntryRemoval(FileSpec want, Context context) {
    super(1);
    this.want = want;
    this.context = context;
  }

  Finding check() throws IOException, InterruptedException {
    try (Entry found = context.machine().disk().find(want.location()).orElse(null)) {
      if (found == null || isKept(found)) {
        return Finding.inOrder();
      }
      PriorStateRecorder recorder = new PriorStateRecorder(want, context);
      TreePreview below = new TreePreview(recorder);
      if (found instanceof Folder folder && want.recurse()) {
        TreeWalk.empty(folder, want, context, below);
      } else if (found instanceof Folder folder && !folder.names().isEmpty()) {
        throw new PreconditionException(
            folder.path() + " is not empty; set recurse: true to remove it with all that it holds");
      }
      List<Diff> diffs = new ArrayList<>();
      diffs.add(Diff.of("type", EntryTypeNames.of(found.status().type()), Optional.empty()));
      recorder.recordReplacement("", found, null);
      return recorder.attachTo(below.toChange(Change.Verb.REMOVE, diffs, this, found, null), false);
    }
  }

  private boolean isKept(@Nullable Entry found) {
    return found instanceof Folder
        && want.mismatch() == FileSpec.Mismatch.KEEP
        && want.type() != Status.Type.FOLDER;
  }

  @Override
  void perform() throws IOException, InterruptedException {
    Path path = want.location();
    String name = path.getFileName().toString();
    Path above = Objects.requireNonNull(path.getParent());
    try (Folder parent = DiskEntries.openFolder(above, context.machine().disk()).orElse(null);
        Entry found = parent == null ? null : parent.find(name).orElse(null)) {
      if (parent == null || isKept(found)) {
        return;
      }
      if (found instanceof Folder folder && want.recurse()) {
        empty(folder, want, context, this);
      }
      parent.remove(name);
      markChanged();
      parent.sync();
    }
  }

  /** Removes all that a folder holds, as steps of the given action. */
  static void empty(Folder folder, FileSpec want, Context context, MultiStepAction action)
      throws IOException, InterruptedException {
    TreeWriter treeWriter = new TreeWriter(action, context);
    TreeWalk.empty(folder, want, context, treeWriter);
    treeWriter.sync(folder);
  }
}
