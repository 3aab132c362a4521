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
import dev.tend.kit.disk.CopySources;
import dev.tend.resource.file.entry.DesiredEntry;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the changes that a walk asks for. A few are synced one by one, and many all at once. */
final class TreeWriter implements TreeOperations {
  private static final int MAX_SINGLE_SYNCS = 8;
  private static final int MAX_DRAFTS = 2 * OpenFilePermits.FOR_TREE;

  private final MultiStepAction action;
  private final Disk disk;
  private final PackageLocks packageLocks;
  private final Deque<Draft> drafts = new ArrayDeque<>();
  private @Nullable Folder draftsFolder;
  private long syncs;

  TreeWriter(MultiStepAction action, Context context) {
    this.action = action;
    disk = context.machine().disk();
    packageLocks = context.machine().packageLocks();
  }

  /**
   * The access that a folder has while it is being filled. Only root could fill it without these
   * bits.
   */
  static Access fillable(Access access) {
    return access.mode().isPresent() ? access.withMode(access.mode().getAsInt() | 0700) : access;
  }

  @Override
  public void write(Location location, DesiredEntry desired, @Nullable Entry old)
      throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(location.folder());
    if (desired.type() == Status.Type.LINK) {
      folder.makeLink(location.name(), desired.target(), desired.accessWhenReplacing(old));
      afterChange(folder);
      return;
    }
    CopySources.requireNotPlanted(desired.source());
    try (InputStream content = desired.read()) {
      Access access = desired.accessWhenReplacing(old);
      drafts.add(
          desired.attributes() == null
              ? folder.draft(location.name(), content, access)
              : folder.draft(location.name(), content, access, desired.attributes()));
      draftsFolder = folder;
    }
    Optional<String> writer = desired.sourceBeingWritten(disk);
    if (writer.isPresent()) {
      drafts.removeLast().close();
      postpone(writer.get());
    }
    if (drafts.size() == MAX_DRAFTS) {
      commitDrafts();
    }
  }

  @Override
  public void postpone(String reason) {
    action.postpone(reason);
  }

  @Override
  public Folder makeFolder(Location location, Access access)
      throws IOException, InterruptedException {
    Folder parent = Objects.requireNonNull(location.folder());
    Folder made = parent.makeFolder(location.name(), fillable(access));
    try {
      afterChange(parent);
      return made;
    } catch (IOException | InterruptedException e) {
      made.close();
      throw e;
    }
  }

  @Override
  public void setAccess(Location location, Entry found, Access access)
      throws IOException, InterruptedException {
    found.setAccess(access);
    afterChange(found);
  }

  @Override
  public void setExtendedAttributes(Location location, Entry found, Map<String, Bytes> attributes)
      throws IOException, InterruptedException {
    found.setExtendedAttributes(attributes);
    afterChange(found);
  }

  @Override
  public void remove(Location location, Entry found) throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(location.folder());
    // The walk may have met a file that a package manager began to unpack after the check.
    packageLocks.requireNoTransaction();
    folder.remove(location.name());
    afterChange(folder);
  }

  @Override
  public void removeAbandonedDraft(Location location, String draft)
      throws IOException, InterruptedException {
    Folder folder = Objects.requireNonNull(location.folder());
    folder.remove(draft);
    afterChange(folder);
  }

  @Override
  public void commitDrafts() throws IOException, InterruptedException {
    if (drafts.isEmpty()) {
      return;
    }
    while (!drafts.isEmpty()) {
      try (Draft draft = drafts.remove()) {
        draft.commit();
        action.markChanged();
      }
    }
    afterChange(Objects.requireNonNull(draftsFolder));
  }

  private void afterChange(Entry entry) throws Failure, InterruptedException {
    action.markChanged();
    if (++syncs <= MAX_SINGLE_SYNCS) {
      entry.sync();
    }
  }

  @Override
  public void sync(Folder top) throws Failure, InterruptedException {
    if (syncs > MAX_SINGLE_SYNCS) {
      top.syncAll();
    }
  }

  @Override
  public void discardDrafts() {
    while (!drafts.isEmpty()) {
      drafts.remove().close();
    }
  }
}
