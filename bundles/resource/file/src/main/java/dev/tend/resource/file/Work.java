package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Draft;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.PackageLocks;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Sources;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Does what a walk finds to do. A few changes are synced one by one, and many all at once. */
final class Work implements Steps {
  private static final int MOST_SINGLE_SYNCS = 8;
  private static final int MOST_DRAFTS = 2 * Turns.FOR_TREE;

  private final Edit edit;
  private final Disk disk;
  private final PackageLocks packageLocks;
  private final Deque<Draft> drafts = new ArrayDeque<>();
  private @Nullable Folder draftsFolder;
  private long syncs;

  Work(Edit edit, Context context) {
    this.edit = edit;
    disk = context.machine().disk();
    packageLocks = context.machine().packageLocks();
  }

  /** The access for a folder while it is filled, which only root could do without these bits. */
  static Access fillable(Access access) {
    return access.mode().isPresent() ? access.withMode(access.mode().getAsInt() | 0700) : access;
  }

  @Override
  public void write(Spot spot, Goal goal, @Nullable Entry old)
      throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(spot.folder());
    if (goal.type() == Status.Type.LINK) {
      folder.makeLink(spot.name(), goal.target(), goal.accessOver(old));
      changed(folder);
      return;
    }
    Sources.requireGenuine(goal.source());
    try (InputStream content = goal.read()) {
      Access access = goal.accessOver(old);
      drafts.add(
          goal.attributes() == null
              ? folder.draft(spot.name(), content, access)
              : folder.draft(spot.name(), content, access, goal.attributes()));
      draftsFolder = folder;
    }
    Optional<String> writer = Source.beingWritten(goal, disk);
    if (writer.isPresent()) {
      drafts.removeLast().close();
      postpone(writer.get());
    }
    if (drafts.size() == MOST_DRAFTS) {
      leave();
    }
  }

  @Override
  public void postpone(String reason) {
    edit.postpone(reason);
  }

  @Override
  public Folder makeFolder(Spot spot, Access access) throws IOException, InterruptedException {
    Folder parent = Objects.requireNonNull(spot.folder());
    Folder made = parent.makeFolder(spot.name(), fillable(access));
    try {
      changed(parent);
      return made;
    } catch (IOException | InterruptedException e) {
      made.close();
      throw e;
    }
  }

  @Override
  public void adjust(Spot spot, Entry found, Access access)
      throws IOException, InterruptedException {
    found.setAccess(access);
    changed(found);
  }

  @Override
  public void setAttributes(Spot spot, Entry found, Map<String, Bytes> attributes)
      throws IOException, InterruptedException {
    found.setExtendedAttributes(attributes);
    changed(found);
  }

  @Override
  public void remove(Spot spot, Entry found) throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(spot.folder());
    // The walk may have met a file that a package manager began to unpack after the check.
    packageLocks.requireNoTransaction();
    folder.remove(spot.name());
    changed(folder);
  }

  @Override
  public void removeDraft(Spot spot, String draft) throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(spot.folder());
    folder.remove(draft);
    changed(folder);
  }

  @Override
  public void leave() throws IOException, InterruptedException {
    if (drafts.isEmpty()) {
      return;
    }
    while (!drafts.isEmpty()) {
      try (Draft draft = drafts.remove()) {
        draft.commit();
        edit.touch();
      }
    }
    changed(Objects.requireNonNull(draftsFolder));
  }

  private void changed(Entry entry) throws Failure, InterruptedException {
    edit.touch();
    if (++syncs <= MOST_SINGLE_SYNCS) {
      entry.sync();
    }
  }

  @Override
  public void finish(Folder top) throws Failure, InterruptedException {
    if (syncs > MOST_SINGLE_SYNCS) {
      top.syncAll();
    }
  }

  @Override
  public void abandon() {
    while (!drafts.isEmpty()) {
      drafts.remove().close();
    }
  }
}
