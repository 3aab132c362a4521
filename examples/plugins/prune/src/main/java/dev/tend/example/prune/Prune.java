package dev.tend.example.prune;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Doc;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Purge;
import dev.tend.api.kind.Range;
import dev.tend.api.kind.Resource;
import dev.tend.api.kind.Uid;
import dev.tend.api.kind.Uids;
import dev.tend.api.kind.Watches;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.PathWatches.Scope;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.osgi.service.component.annotations.Component;

@Component
@Kind("prune")
public final class Prune implements Resource<Prune.Spec> {
  @Doc("Of a folder's files with one ending, such as dated backups, keeps those that sort last.")
  public record Spec(Path folder, String ending, @Range(min = 1) int keep) {}

  @Override
  public Finding check(Spec want, Context context) throws Failure {
    Disk disk = context.machine().disk();
    try (Entry entry = disk.follow(want.folder()).orElse(null)) {
      List<String> names = entry instanceof Folder folder ? folder.names() : List.of();
      List<String> files = names.stream().filter(name -> name.endsWith(want.ending())).toList();
      List<String> old =
          files.subList(0, Math.max(0, files.size() - want.keep())).stream()
              .filter(name ->
                  context.whenToDelete(Uid.path(want.folder().resolve(name))) == Deletion.NOW)
              .toList();
      Diff diff = Diff.of("files", files.size(), files.size() - old.size());
      return old.isEmpty() ? Finding.inOrder() : Finding.change(diff, () -> cut(disk, want, old));
    }
  }

  private static void cut(Disk disk, Spec want, List<String> old) throws Exception {
    try (Entry entry = disk.follow(want.folder()).orElse(null)) {
      if (entry instanceof Folder folder) {
        for (String name : old) {
          folder.remove(name);
        }
        folder.sync();
      }
    }
  }

  @Override
  public Uids uids(Spec want) {
    return Uids.NONE.purges(Purge.of(want.folder(), Purge.Reach.FILES));
  }

  @Override
  public void watch(Spec want, Watches watches) throws IOException {
    watches.path(want.folder(), Scope.CHILDREN);
  }
}
