package dev.tend.resource.file;

import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The check of an entry that should exist. */
final class Inspection {
  private final Spec want;
  private final Context context;
  private final Disk disk;

  Inspection(Spec want, Context context) {
    this.want = want;
    this.context = context;
    this.disk = context.machine().disk();
  }

  Finding check() throws IOException, InterruptedException {
    if (want.state() == Spec.State.OPTIONAL && isMissing()) {
      return Finding.inOrder();
    }
    if (want.source().isPresent()
        && context.planning().filter(it -> it.changes(Uid.path(want.source().get()))).isPresent()) {
      throw new NotYet("the source " + want.source().get() + " is changed earlier in the plan");
    }
    Rights rights = Rights.resolve(want, context);
    try (Entry source = Source.open(want, disk);
        Entry found = disk.find(want.location()).orElse(null)) {
      Goal goal = Goal.of(want, source, rights);
      if (found != null && Obstacle.isKept(want, goal, found)) {
        return compare(Goal.keeping(found, rights), found, false, rights);
      }
      if (found != null && Obstacle.isSpared(want, goal, found)) {
        return found.status().type() == goal.type()
            ? compare(goal, found, false, rights)
            : Finding.inOrder();
      }
      if (found != null) {
        Obstacle.requireReplaceable(want, goal, found);
      }
      boolean write = found == null || !goal.isMetBy(found);
      Optional<String> writer = write ? Source.beingWritten(goal, disk) : Optional.empty();
      return writer.isPresent()
          ? Finding.waiting(writer.get())
          : compare(goal, found, write, rights);
    }
  }

  private boolean isMissing() throws IOException {
    try (Entry found = disk.find(want.location()).orElse(null)) {
      return found == null;
    }
  }

  private Finding compare(Goal goal, @Nullable Entry found, boolean write, Rights rights)
      throws IOException, InterruptedException {
    Entry old =
        write && goal.hasContent() && SecretExposure.isAtStake(want, context)
            ? SecretExposure.predecessor(want, rights, found)
            : found;
    Access access = write || found == null ? goal.accessOver(old) : goal.rights().lackedBy(found);
    Trail trail = new Trail(want, context);
    Survey below = survey(goal, found, rights, trail);
    if (!write && access.isEmpty() && (below == null || below.isEmpty())) {
      Optional<String> writer = below == null ? Optional.empty() : below.postponed();
      return writer.isPresent() ? Finding.waiting(writer.get()) : Finding.inOrder();
    }

    List<Diff> diffs = new ArrayList<>();
    if (write || found == null) {
      Diffs.addSubstance(goal, found, access, want, context, diffs);
      trail.replace("", found, goal);
    } else {
      trail.adjust("", found, access);
    }
    if (found == null && want.makesParents()) {
      trail.makeParents();
    }
    Diffs.addAccess(want, goal.type(), found, access, diffs);
    Change.Verb verb = found == null ? Change.Verb.CREATE : Change.Verb.UPDATE;
    Repair repair = new Repair(want, context, rights, write);
    return trail.describe(
        new Before(found, goal.source(), below).change(verb, diffs, repair), !write);
  }

  /** What would happen below the entry, if anything could. */
  private @Nullable Survey survey(Goal goal, @Nullable Entry found, Rights rights, Trail trail)
      throws IOException, InterruptedException {
    Folder folder = found instanceof Folder it ? it : null;
    if (want.managesTree() && goal.type() == Status.Type.FOLDER) {
      Survey survey = new Survey(trail);
      Walk.managing(want, rights, context, survey).over(folder, (Folder) goal.source());
      return survey;
    }
    if (folder != null && folder.status().type() != goal.type()) {
      Survey survey = new Survey(trail);
      Walk.empty(folder, want, context, survey);
      return survey;
    }
    return null;
  }
}
