package dev.tend.resource.file;

import dev.tend.api.Failure;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Deletion;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.Sources;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a folder holds with what it should. The check and the action take the same walk,
 * which follows no link, enters no mount and passes over whatever another resource declares.
 */
final class Walk {
  /** Each level holds descriptors, and any user can nest folders without end. */
  private static final int DEEPEST = 256;

  /** What happens to entries that no source has. */
  private enum Strays {
    STAY,
    FILES_GO,
    ALL_GO
  }

  private final Spec want;
  private final Context context;
  private final Steps steps;
  private final Rights rights;
  private final boolean deep;
  private final Strays strays;
  private final Uid top;
  private final Map<Uid, Status> inSource = new HashMap<>();
  private String lastKept = "";
  private boolean postponed;

  private Walk(
      Spec want, Context context, Steps steps, Rights rights, boolean deep, Strays strays) {
    this.want = want;
    this.context = context;
    this.steps = steps;
    this.rights = rights;
    this.deep = deep;
    this.strays = strays;
    this.top = Uid.path(want.location());
  }

  static Walk managing(Spec want, Rights rights, Context context, Steps steps) {
    Strays strays = Strays.STAY;
    if ((want.mirrorsSource() && want.recurse()) || (want.purge() && want.force())) {
      strays = Strays.ALL_GO;
    } else if (want.purge()) {
      strays = Strays.FILES_GO;
    }
    return new Walk(want, context, steps, rights, want.recurse(), strays);
  }

  /** Removes all that the folder holds, or says why that cannot be. */
  static void empty(Folder folder, Spec want, Context context, Steps steps)
      throws IOException, InterruptedException {
    var _ = emptying(want, context, steps).requireEmptied(folder, "", 0);
  }

  private static Walk emptying(Spec want, Context context, Steps steps) {
    return new Walk(want, context, steps, Rights.NONE, true, Strays.ALL_GO);
  }

  /** Either side may be missing. */
  void over(@Nullable Folder folder, @Nullable Folder source)
      throws IOException, InterruptedException {
    if (source != null && !context.knowsWholeGraph()) {
      // Every entry would count as declared, and be passed over.
      throw new NotYet("cannot copy a folder while a kind is missing; install that kind");
    }
    String path = folder == null ? top.key() : folder.path();
    if (source != null && (isWithin(path, source.path()) || isWithin(source.path(), path))) {
      throw new Failure("the source " + source.path() + " overlaps " + path + "; keep them apart")
          .untouched();
    }
    visit(folder, source, "", 0);
    if (source != null && strays != Strays.STAY) {
      context.sourceHolds(inSource);
    }
  }

  private static boolean isWithin(String inner, String outer) {
    return outer.equals("/") || (inner + "/").startsWith(outer + "/");
  }

  /** Returns false if some of its entries may only go later. */
  private boolean requireEmptied(Folder folder, String prefix, int depth)
      throws IOException, InterruptedException {
    if (visit(folder, null, prefix, depth) && !lastKept.isEmpty()) {
      throw new NotYet("will not remove " + folder.path() + ": it holds " + lastKept);
    }
    return !postponed;
  }

  /** Returns whether anything stays in the folder. */
  private boolean visit(@Nullable Folder folder, @Nullable Folder source, String prefix, int depth)
      throws IOException, InterruptedException {
    if (depth > DEEPEST) {
      throw new NotYet(top.key() + " holds folders over " + DEEPEST + " deep; flatten them");
    }
    steps.leave();
    SortedSet<String> names = new TreeSet<>();
    if (folder != null) {
      names.addAll(folder.names());
    }
    if (source != null) {
      names.addAll(source.names());
    }
    boolean stays = false;
    try {
      for (String name : names) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        stays |= visitEntry(new Steps.Spot(folder, name, prefix + name), source, depth);
      }
      steps.leave();
    } finally {
      steps.abandon();
    }
    return stays;
  }

  private boolean visitEntry(Steps.Spot spot, @Nullable Folder source, int depth)
      throws IOException, InterruptedException {
    Folder folder = spot.folder();
    if (isDeclared(spot)) {
      noteInUse(spot);
      return true;
    }
    try (Entry found = folder == null ? null : folder.find(spot.name()).orElse(null);
        Entry model = source == null ? null : source.find(spot.name()).orElse(null)) {
      if (folder != null && found != null && found.status().mount() != folder.status().mount()) {
        lastKept = "the mount point " + spot.relative() + "; unmount that first";
        return true;
      }
      if (model == null) {
        return found != null && visitStray(spot, found, depth);
      }
      if (strays != Strays.STAY) {
        inSource.put(uidOf(spot), model.status());
      }
      if (deep || !(model instanceof Folder || found instanceof Folder)) {
        mirror(spot, Goal.copyOf(model, rights), found, depth);
      }
      return true;
    }
  }

  private void noteInUse(Steps.Spot spot) {
    lastKept = spot.relative() + ", which the graph or Tend itself uses; remove that first";
  }

  private Uid uidOf(Steps.Spot spot) {
    return new Uid(top.scheme(), top.key() + "/" + spot.relative());
  }

  private boolean mayDelete(Steps.Spot spot) {
    Deletion when = context.whenToDelete(uidOf(spot));
    postponed |= when == Deletion.LATER;
    if (when == Deletion.NEVER) {
      noteInUse(spot);
    }
    return when == Deletion.NOW;
  }

  /** Under the path as the graph writes it, or as it is with its links resolved. */
  private boolean isDeclared(Steps.Spot spot) {
    Folder folder = spot.folder();
    return context.declares(uidOf(spot))
        || (folder != null
            && context.declares(new Uid(top.scheme(), folder.path() + "/" + spot.name())));
  }

  private boolean visitStray(Steps.Spot spot, Entry found, int depth)
      throws IOException, InterruptedException {
    if (strays == Strays.STAY && !want.adopt()) {
      return true;
    }
    if (found instanceof Folder folder) {
      if (!deep) {
        return true;
      }
      boolean holds = visit(folder, null, spot.relative() + "/", depth + 1);
      if (holds || strays != Strays.ALL_GO) {
        if (want.adopt()) {
          adjust(spot, found, want.mirrorsSource() ? rights.withMode(null) : rights.searchable());
        }
        return true;
      }
    } else if (strays == Strays.STAY) {
      if (deep) {
        adjust(spot, found, rights);
      }
      return true;
    }
    if (!mayDelete(spot)) {
      return true;
    }
    steps.remove(spot, found);
    return false;
  }

  private void mirror(Steps.Spot spot, Goal goal, @Nullable Entry found, int depth)
      throws IOException, InterruptedException {
    boolean alike = found != null && found.status().type() == goal.type();
    if (found != null
        && (!want.replace() || Obstacle.isKept(want, goal, found) || goal.isMetBy(found))) {
      if (alike) {
        adjust(spot, found, goal.rights());
      } else if (Obstacle.isKept(want, goal, found)) {
        adjust(spot, found, rights.forAny(found.status().type()));
      }
      if (found instanceof Folder folder && goal.source() instanceof Folder source) {
        visit(folder, source, spot.relative() + "/", depth + 1);
      }
      return;
    }
    if (awaitsWriter(goal)) {
      return;
    }
    if (found != null && !want.mirror()) {
      Obstacle.requireReplaceable(want, goal, found);
    }
    if (found instanceof Folder folder
        && !emptying(want, context, steps)
            .requireEmptied(folder, spot.relative() + "/", depth + 1)) {
      return;
    }
    boolean inTheWay = found instanceof Folder || goal.type() == Status.Type.FOLDER;
    if (found != null && inTheWay) {
      steps.remove(spot, found);
    }
    if (goal.source() instanceof Folder source) {
      copyFolder(spot, source, goal.accessOver(null), depth);
    } else {
      steps.write(spot, goal, inTheWay ? null : found);
    }
  }

  /** One file that is being written holds up no other. */
  private boolean awaitsWriter(Goal goal) throws Failure {
    Optional<String> writer = Source.beingWritten(goal, context.machine().disk());
    if (writer.isPresent() && !Sources.isSwapFile(Objects.requireNonNull(goal.source()))) {
      steps.postpone(writer.get());
    }
    return writer.isPresent();
  }

  private void copyFolder(Steps.Spot spot, Folder source, Access access, int depth)
      throws IOException, InterruptedException {
    try (Folder made = steps.makeFolder(spot, access)) {
      visit(made, source, spot.relative() + "/", depth + 1);
      if (made != null) {
        steps.adjust(spot, made, access);
      }
    }
  }

  private void adjust(Steps.Spot spot, Entry found, Rights wanted)
      throws IOException, InterruptedException {
    Access access = wanted.lackedBy(found);
    if (!access.isEmpty()) {
      steps.adjust(spot, found, access);
    }
  }
}
