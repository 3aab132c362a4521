package org.example;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Change.Verb;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.DefaultsToName;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Identity;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.ChangeBuilder;
import dev.tend.kit.PropertyHistory;
import dev.tend.kit.disk.DiskEntries;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.osgi.service.component.annotations.Component;

/** One instance serves every resource of the kind, from many threads, so it keeps no state. */
@Component
@Kind("@NAME@")
public final class @CLASS@ implements Resource<@CLASS@.Spec> {
  private static final String ABSENT = "absent";

  /** The fields. Tend derives parsing, errors and {@code tend kinds @NAME@} from this record. */
  @Doc("Keeps a text in a file.")
  public record Spec(
      @Doc("The file. Its folder must exist.") @Identity @DefaultsToName Path path,
      @Doc("All that the file holds.") String text) {}

  /** Only looks. Tend runs the action that a change carries, unless noop holds it back. */
  @Override
  public Finding check(Spec want, Context context) throws IOException {
    Disk disk = context.machine().disk();
    Bytes text = Bytes.utf8(want.text());
    try (Entry file = disk.find(want.path()).orElse(null)) {
      if (file != null && holds(file, text)) {
        return Finding.inOrder();
      }
      Optional<String> found = Optional.ofNullable(file).map(it -> it.status().size() + " bytes");
      // The ledger keeps the first value that is remembered, and the backup of the same name.
      Change change =
          new ChangeBuilder()
              .add(Diff.of("text", found, text), () -> disk.replace(want.path(), text, Access.KEEP))
              .remember("text", file == null ? ABSENT : "kept", "written")
              .change(file != null, true);
      return file == null
          ? change
          : change.withBackups(
              List.of(new Backup("text", file.status().size(), () -> open(disk, want.path()))));
    }
  }

  /** With {@code on_remove: undo}, Tend asks this once the resource has left its graph. */
  @Override
  public Finding undo(Spec want, Past past, Context context) throws IOException {
    Disk disk = context.machine().disk();
    PropertyHistory history = new PropertyHistory(past);
    boolean made = history.prior("text").equals(Optional.of(ABSENT));
    Bytes old = history.backup("text").orElse(null);
    try (Entry file = disk.find(want.path()).orElse(null)) {
      if (file == null || (old != null && holds(file, old))) {
        return Finding.inOrder();
      } else if (!holds(file, Bytes.utf8(want.text()))) {
        return Finding.spared(want.path() + " has been edited");
      } else if (old != null) {
        return Finding.change(
            Diff.of("text", file.status().size() + " bytes", old.size() + " bytes"),
            () -> disk.replace(want.path(), old, Access.KEEP));
      }
      return made
          ? Finding.change(Verb.REMOVE, List.of(), () -> remove(disk, want.path()))
          : Finding.spared("there is no backup of " + want.path());
    }
  }

  private static InputStream open(Disk disk, Path path) throws Failure {
    try (Entry file = disk.find(path).orElseThrow(() -> new Failure(path + " has gone"))) {
      return file.read();
    }
  }

  private static void remove(Disk disk, Path path) throws Failure, InterruptedException {
    try (Folder folder = DiskEntries.openFolder(path.getParent(), disk).orElse(null)) {
      if (folder != null) {
        folder.remove(path.getFileName().toString());
        folder.sync();
      }
    }
  }

  private static boolean holds(Entry file, Bytes text) throws IOException {
    if (file.status().type() != Status.Type.FILE) {
      throw new Failure(file.path() + " is not a regular file; move it away");
    }
    try (InputStream content = file.read()) {
      return Arrays.equals(content.readNBytes(text.size() + 1), text.toArray());
    }
  }

  /** Tend checks again whenever the file changes, appears or goes. */
  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    watches.path(want.path());
  }

  /** No other resource may manage this path, and one that manages its folder comes first. */
  @Override
  public Uids uids(Spec want) {
    return Uids.ownsPath(want.path());
  }
}
