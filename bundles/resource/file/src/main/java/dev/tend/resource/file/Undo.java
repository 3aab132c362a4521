package dev.tend.resource.file;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The check of a resource that has left its graph, and its action, which looks again. */
final class Undo extends Edit {
  private static final int MOST_REASONS = 5;

  private final Spec want;
  private final Context context;
  private final Recollection past;

  Undo(Spec want, Context context, Recollection past) {
    super(past.namesIn("").isEmpty() ? 1 : Turns.FOR_TREE);
    this.want = want;
    this.context = context;
    this.past = past;
  }

  Finding check() throws IOException, InterruptedException {
    Trail trail = new Trail(want, context);
    Preview preview = new Preview(trail);
    Rewind rewind = new Rewind(want, context, past, preview);
    Change.Verb verb = rewind.run() ? Change.Verb.REMOVE : Change.Verb.UPDATE;
    List<String> spared = rewind.spared();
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
    return trail.describe(change.withFingerprint(preview.fingerprint()), false);
  }

  @Override
  void perform() throws IOException, InterruptedException {
    Rewind rewind = new Rewind(want, context, past, new Work(this, context));
    var _ = rewind.run();
    if (!rewind.spared().isEmpty()) {
      context.log().warn("not all was undone: " + summary(rewind.spared()));
    }
  }

  private static String summary(List<String> reasons) {
    int shown = Math.min(reasons.size(), MOST_REASONS);
    return String.join("; ", reasons.subList(0, shown))
        + (shown < reasons.size() ? "; and " + (reasons.size() - shown) + " more" : "");
  }

  /** A survey that describes the top field by field. */
  private final class Preview extends Survey {
    final List<Diff> diffs = new ArrayList<>();

    Preview(Trail trail) {
      super(trail);
    }

    @Override
    public void write(Spot spot, Goal goal, @Nullable Entry old) throws IOException {
      super.write(spot, goal, old);
      if (spot.relative().isEmpty()) {
        Access access = goal.accessOver(old);
        Diffs.addSubstance(goal, old, access, want, context, diffs);
        if (old != null && old.status().type() == goal.type()) {
          addAccess(old.status(), access);
        }
      }
    }

    @Override
    public @Nullable Folder makeFolder(Spot spot, Access access) throws IOException {
      if (spot.relative().isEmpty()) {
        diffs.add(Diff.of("type", Optional.empty(), Words.of(Status.Type.FOLDER)));
      }
      return super.makeFolder(spot, access);
    }

    @Override
    public void adjust(Spot spot, Entry found, Access access) throws IOException {
      super.adjust(spot, found, access);
      if (spot.relative().isEmpty()) {
        addAccess(found.status(), access);
      }
    }

    @Override
    public void remove(Spot spot, Entry found) throws IOException {
      super.remove(spot, found);
      if (spot.relative().isEmpty()) {
        diffs.add(Diff.of("type", Words.of(found.status().type()), Optional.empty()));
      }
    }

    private void addAccess(Status status, Access access) {
      for (Attribute attribute : Attribute.values()) {
        long now = attribute.of(status);
        long next = attribute.of(access).orElse(now);
        if (next != now) {
          diffs.add(Diff.of(attribute.aspect.key(""), attribute.text(now), attribute.text(next)));
        }
      }
    }
  }
}
