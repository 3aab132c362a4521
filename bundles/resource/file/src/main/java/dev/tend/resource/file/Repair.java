package dev.tend.resource.file;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Brings an entry to its goal. It looks again, because much can happen after a check. */
final class Repair extends Edit {
  private final Spec want;
  private final Context context;
  private final Rights rights;
  private final boolean rewrite;
  private final Disk disk;

  Repair(Spec want, Context context, Rights rights, boolean rewrite) {
    super(want.managesTree() && want.source().isPresent() ? Turns.FOR_TREE : 1);
    this.want = want;
    this.context = context;
    this.rights = rights;
    this.rewrite = rewrite;
    this.disk = context.machine().disk();
  }

  @Override
  void perform() throws IOException, InterruptedException {
    Path path = want.location();
    Path above = path.getParent();
    try (Entry source = Source.open(want, disk);
        Folder parent = folderAt(above == null ? path : above)) {
      Goal goal = Goal.of(want, source, rights);
      if (above == null) {
        adjust(parent, goal);
        return;
      }
      String name = path.getFileName().toString();
      try (Entry found = parent.find(name).orElse(null)) {
        if (found != null && Obstacle.isKept(want, goal, found)) {
          adjust(found, Goal.keeping(found, rights));
        } else if (found != null && stays(found, goal)) {
          adjust(found, goal);
        } else if (found != null || want.state() != Spec.State.OPTIONAL) {
          write(parent, name, goal, found);
        }
      }
    }
  }

  private boolean stays(Entry found, Goal goal) throws NotYet {
    if (Obstacle.isSpared(want, goal, found)) {
      return true;
    }
    Obstacle.requireReplaceable(want, goal, found);
    boolean declared = goal.hasContent() || goal.type() == Status.Type.LINK;
    return found.status().type() == goal.type() && !(rewrite && declared);
  }

  private Folder folderAt(Path path) throws IOException, InterruptedException {
    Entry entry = disk.follow(path).orElse(null);
    if (entry instanceof Folder folder) {
      return folder;
    }
    if (entry != null) {
      entry.close();
      throw new NotYet(
          path + " is a " + Words.of(entry.status().type()) + ", not a folder; mend the path");
    }
    Path above = path.getParent();
    if (!want.makesParents() || above == null) {
      boolean forceHelps = want.type() == Status.Type.FOLDER && want.parents().isEmpty();
      String cure =
          context.declares(Uid.path(path))
              ? "its own resource must make it first"
              : "declare " + path + "/ too" + (forceHelps ? ", or set force: true" : "");
      throw new NotYet("the folder " + path + " does not exist; " + cure);
    }
    try (Folder parent = folderAt(above)) {
      parent.makeFolder(path.getFileName().toString(), Access.KEEP).close();
      touch();
      parent.sync();
    }
    return folderAt(path);
  }

  private void adjust(Entry found, Goal goal) throws IOException, InterruptedException {
    Access access =
        found.status().type() == goal.type() ? goal.rights().lackedBy(found) : Access.KEEP;
    if (!access.isEmpty()) {
      found.setAccess(access);
      touch();
      found.sync();
    }
    if (found instanceof Folder folder) {
      fill(folder, goal);
    }
  }

  private void fill(Folder folder, Goal goal) throws IOException, InterruptedException {
    if (want.managesTree()) {
      Work work = new Work(this, context);
      Walk.managing(want, rights, context, work).over(folder, (Folder) goal.source());
      work.finish(folder);
    }
  }

  private void write(Folder parent, String name, Goal goal, @Nullable Entry found)
      throws IOException, InterruptedException {
    Access access = goal.accessOver(found);
    if (goal.type() == Status.Type.FILE) {
      writeFile(parent, name, goal, found);
    } else if (goal.type() == Status.Type.LINK) {
      clear(parent, name, found);
      parent.makeLink(name, goal.target(), access);
      touch();
    } else {
      writeFolder(parent, name, goal, found, access);
    }
    parent.sync();
  }

  private void writeFile(Folder parent, String name, Goal goal, @Nullable Entry found)
      throws IOException, InterruptedException {
    Sources.requireGenuine(goal.source());
    try (InputStream content = goal.read();
        Draft draft = draft(parent, name, content, goal, found)) {
      Optional<String> writer = Source.beingWritten(goal, disk);
      if (writer.isPresent()) {
        postpone(writer.get());
        return;
      }
      if (want.validate().isPresent()) {
        new Validator(want.validate().get()).require(draft.path(), context.machine().processes());
      }
      clear(parent, name, found);
      if (found != null || (goal.hasContent() && want.replace())) {
        draft.commit();
      } else if (!draft.commitIfAbsent()) {
        throw new Failure("another program made " + want.location() + " just now; try again")
            .untouched();
      }
      touch();
    }
  }

  private Draft draft(
      Folder parent, String name, InputStream content, Goal goal, @Nullable Entry found)
      throws IOException {
    if (!SecretExposure.isAtStake(want, context)) {
      return parent.draft(name, content, goal.accessOver(found));
    }
    // A secret takes nothing over from a file that another user has put there since this look.
    Entry old = SecretExposure.predecessor(want, rights, found);
    Access access = goal.accessOver(old);
    if (old == null) {
      return parent.draftNew(name, content, access);
    }
    Status status = old.status();
    boolean keepsSetId = !rights.changesHands(status) && !old.mayBePlanted();
    Access whole =
        access
            .withMode(access.mode().orElse(status.mode() & (keepsSetId ? ~0 : ~Mode.SET_ID)))
            .withOwner(access.owner().orElse(status.owner()))
            .withGroup(access.group().orElse(status.group()));
    return parent.draft(name, content, whole);
  }

  private void writeFolder(
      Folder parent, String name, Goal goal, @Nullable Entry found, Access access)
      throws IOException, InterruptedException {
    if (found != null) {
      parent.remove(name);
      touch();
    }
    Access meanwhile = want.managesTree() ? Work.fillable(access) : access;
    try (Folder folder = parent.makeFolder(name, meanwhile)) {
      touch();
      fill(folder, goal);
      if (meanwhile.mode().orElse(0) != access.mode().orElse(0)) {
        folder.setAccess(access);
      }
      folder.sync();
    }
  }

  /** A rename replaces anything but a folder. */
  private void clear(Folder parent, String name, @Nullable Entry found)
      throws IOException, InterruptedException {
    if (found instanceof Folder folder) {
      Removal.empty(folder, want, context, this);
      parent.remove(name);
      touch();
    }
  }
}
