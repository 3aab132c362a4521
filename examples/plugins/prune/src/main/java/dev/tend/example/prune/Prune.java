package dev.tend.example.prune;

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
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.PathWatches.Scope;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.osgi.service.component.annotations.Component;

@Component
@Kind("prune")
public final class Prune implements Resource<Prune.Spec> {
  @Doc("Of a folder's files with one ending, such as dated backups, keeps those that sort last.")
  public record Spec(Path folder, String ending, @Range(min = 1) int keep) {}

  @Override
  public Finding check(Spec want, Context context) throws Exception {
    try (var entry = context.machine().disk().follow(want.folder()).orElse(null)) {
      List<String> names = entry instanceof Folder folder ? folder.names() : List.of();
      List<String> files = names.stream().filter(name -> name.endsWith(want.ending())).toList();
      List<String> old = new ArrayList<>(files.subList(0, Math.max(0, files.size() - want.keep())));
      old.removeIf(it -> context.whenToDelete(Uid.path(want.folder().resolve(it))) != Deletion.NOW);
      Diff cut = Diff.of("files", files.size(), files.size() - old.size());
      return old.isEmpty() ? Finding.inOrder() : Finding.change(cut, () -> cut(want, old, context));
    }
  }

  private static void cut(Spec want, List<String> old, Context context) throws Exception {
    try (var folder = (Folder) context.machine().disk().follow(want.folder()).orElseThrow()) {
      for (String name : old) {
        folder.remove(name);
      }
      folder.sync();
    }
  }

  @Override
  public Uids uids(Spec want) {
    return Uids.NONE.purges(Purge.of(want.folder(), Purge.Reach.FILES));
  }

  @Override
  public void watch(Spec want, Watches watches) throws Exception {
    watches.path(want.folder(), Scope.CHILDREN);
  }
}
