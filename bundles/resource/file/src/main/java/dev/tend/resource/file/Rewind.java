package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Planning;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the steps that put back what a resource changed. An undo's check and its action take the
 * same way, which follows no link and enters no mount, as a {@link Walk} does.
 */
final class Rewind {
  private final Spec want;
  private final Context context;
  private final Recollection past;
  private final Steps steps;
  private final List<String> spared = new ArrayList<>();

  Rewind(Spec want, Context context, Recollection past, Steps steps) {
    this.want = want;
    this.context = context;
    this.past = past;
    this.steps = steps;
  }

  /** Why each thing that stays as it is does so. */
  List<String> spared() {
    return spared;
  }

  /** Takes the top, then the folders that were made above it. Tells whether the top has gone. */
  boolean run() throws IOException, InterruptedException {
    Path path = want.location();
    boolean topHasGone = atPath(path, "");
    boolean gone = topHasGone;
    int parents = Integer.parseInt(Objects.requireNonNullElse(past.prior(Aspect.PARENTS, ""), "0"));
    for (int level = 1; gone && level <= parents; level++) {
      path = Objects.requireNonNull(path.getParent());
      gone = !context.declares(Uid.path(path)) && atPath(path, "../".repeat(level));
    }
    if (past.prior(Aspect.PARTIAL, "") != null && !gone) {
      spare("", "may hold changes from before on_remove was undo, which were not recorded");
    }
    return topHasGone;
  }

  private boolean atPath(Path path, String relative) throws IOException, InterruptedException {
    Path above = Objects.requireNonNullElse(path.getParent(), path);
    try (Entry parent = context.machine().disk().follow(above).orElse(null)) {
      if (!(parent instanceof Folder folder)) {
        return !relative.isEmpty() || homeless("");
      }
      if (path.equals(above)) {
        keep(new Steps.Spot(null, "", ""), folder);
        return false;
      }
      Steps.Spot spot = new Steps.Spot(folder, path.getFileName().toString(), relative);
      try (Entry found = folder.find(spot.name()).orElse(null)) {
        boolean gone = relative.isEmpty() ? visit(spot, found) : removeParent(spot, found);
        steps.leave();
        steps.finish(folder);
        return gone;
      } finally {
        steps.abandon();
      }
    }
  }

  private boolean removeParent(Steps.Spot spot, @Nullable Entry found)
      throws IOException, InterruptedException {
    if (!(found instanceof Folder folder)) {
      return found == null;
    }
    int depth = want.location().getNameCount() - spot.relative().length() / "../".length();
    if (!isEmptied(folder, Set.of(want.location().getName(depth).toString()))) {
      return false;
    }
    steps.remove(spot, folder);
    return true;
  }

  /** The entry's folder has gone. Returns true, as the entry has too. */
  private boolean homeless(String relative) {
    String was = past.prior(Aspect.CONTENT, relative);
    if (was != null && !was.equals(Substance.ABSENT)) {
      spare(relative, "cannot be put back, because its folder has gone");
    } else {
      past.namesIn(relative).forEach(name -> homeless(join(relative, name)));
    }
    return true;
  }

  /** Returns whether nothing is there afterwards. */
  private boolean visit(Steps.Spot spot, @Nullable Entry found)
      throws IOException, InterruptedException {
    String relative = spot.relative();
    String was = past.prior(Aspect.CONTENT, relative);
    Optional<String> draft =
        was == null || spot.folder() == null
            ? Optional.empty()
            : spot.folder().abandonedDraft(spot.name());
    if (draft.isPresent()) {
      steps.removeDraft(spot, draft.get());
    }
    if (was == null || was.equals(Substance.ABSENT)) {
      if (found == null) {
        past.namesIn(relative).forEach(name -> homeless(join(relative, name)));
        return true;
      } else if (was == null) {
        keep(spot, found);
      } else if (mayGo(spot, found)) {
        steps.remove(spot, found);
        return true;
      }
      return false;
    }
    Goal goal = past.goal(relative, was, past.access(relative));
    if (goal == null) {
      boolean file = was.startsWith(Substance.FILE);
      spare(
          relative,
          file
              ? "cannot be put back without a backup"
              : "was a " + was + ", which Tend cannot make");
      return found == null;
    }
    if (found != null && goal.isMetBy(found)) {
      keep(spot, found);
    } else if (found == null && wasOnlyRewritten(relative, goal)) {
      spare(relative, "was deleted after Tend changed it");
      return true;
    } else if (found == null || mayGo(spot, found)) {
      restore(spot, found, goal);
    }
    return false;
  }

  /** A change of type takes two steps, and Tend may have been killed between them. */
  private boolean wasOnlyRewritten(String relative, Goal goal) {
    List<String> left = past.left(Aspect.CONTENT, relative);
    return !left.isEmpty()
        && left.stream().allMatch(state -> state.startsWith(Substance.of(goal.type())));
  }

  private void restore(Steps.Spot spot, @Nullable Entry found, Goal goal)
      throws IOException, InterruptedException {
    boolean folder = goal.type() == Status.Type.FOLDER;
    boolean inTheWay = folder || found instanceof Folder;
    if (found != null && inTheWay) {
      steps.remove(spot, found);
    }
    if (folder) {
      Access access = past.access(spot.relative());
      // Until its ACL is back, the group bits would open it to the whole group.
      try (Folder made = steps.makeFolder(spot, access.withMode(0700))) {
        var _ = enter(made, spot.relative());
        if (made != null) {
          Map<String, Bytes> attributes = past.attributes(spot.relative());
          if (attributes != null) {
            steps.setAttributes(spot, made, attributes);
          }
          steps.adjust(spot, made, access);
        }
      }
    } else if (found != null && found.status().type() == goal.type()) {
      Rights rights = Rights.of(accessFor(spot.relative(), found));
      steps.write(spot, goal.withRights(rights), found);
    } else {
      steps.write(spot, goal, inTheWay ? null : found);
    }
  }

  /** The entry stays what it is, but its access and what it holds may have been changed. */
  private void keep(Steps.Spot spot, Entry found) throws IOException, InterruptedException {
    String relative = spot.relative();
    Status status = found.status();
    String type = past.prior(Aspect.TYPE, relative);
    if (type != null && !type.equals(Substance.of(status.type()))) {
      spare(relative, "has been replaced by a " + Words.of(status.type()));
      return;
    }
    if (found instanceof Folder folder) {
      var _ = enter(folder, relative);
    }
    Access access = accessFor(relative, found);
    if (relative.isEmpty() && SecretExposure.wouldFollowFromUndo(access, found, want, context)) {
      spare(relative, "holds a secret, so it does not get its wider mode back");
      return;
    }
    int setId = status.type() == Status.Type.FILE ? access.mode().orElse(0) & Mode.SET_ID : 0;
    Access lacking = Rights.of(access).lackedBy(found);
    if (setId != 0 && !lacking.isEmpty()) {
      // Whoever had the file may have written to it, so it is taken from them before it is judged.
      Access plain = access.withMode(access.mode().getAsInt() & ~setId);
      if (!Rights.of(plain).lackedBy(found).isEmpty()) {
        steps.adjust(spot, found, plain);
      }
      if (!Substance.exact(found).equals(past.prior(Aspect.PROGRAM, relative))) {
        spare(relative, "may have other content now, so it does not get its set-id bits back");
        return;
      }
    }
    if (!lacking.isEmpty()) {
      steps.adjust(spot, found, lacking);
    }
    if (lacking.owner().isPresent() || lacking.group().isPresent()) {
      restoreCapabilities(spot, found, lacking.mode().orElse(status.mode()));
    }
  }

  /** Only the very program that had them gets them back. */
  private void restoreCapabilities(Steps.Spot spot, Entry found, int mode)
      throws IOException, InterruptedException {
    Map<String, Bytes> former = past.attributes(spot.relative());
    Bytes capabilities = former == null ? null : former.get(StoredAttributes.CAPABILITY);
    if (capabilities != null
        && Substance.exact(found).equals(past.prior(Aspect.PROGRAM, spot.relative()))) {
      Map<String, Bytes> attributes = new TreeMap<>(found.extendedAttributes());
      attributes.put(StoredAttributes.CAPABILITY, capabilities);
      steps.setAttributes(spot, found, attributes);
      steps.adjust(spot, found, Access.KEEP.withMode(mode));
    }
  }

  /** The former attributes, for those that Tend changed and nobody else has since. */
  private Access accessFor(String relative, Entry found) {
    Access access = Access.KEEP;
    for (Attribute attribute : Attribute.values()) {
      String was = past.prior(attribute.aspect, relative);
      String now = attribute.text(attribute.of(found.status()));
      List<String> left = past.left(attribute.aspect, relative);
      if (was == null || (left.isEmpty() && past.knowsWhatWasLeft())) {
        continue;
      }
      if (left.isEmpty() || was.equals(now) || left.contains(now) || left.contains(Aspect.ANY)) {
        access = attribute.set(access, was);
      } else {
        spare(relative, "was given another " + attribute.aspect.key("") + " after Tend set it");
      }
    }
    return access;
  }

  /** Whether the entry is Tend's own work. If it is a folder, what it holds is undone first. */
  private boolean mayGo(Steps.Spot spot, Entry found) throws IOException, InterruptedException {
    String relative = spot.relative();
    if (!past.left(Aspect.CONTENT, relative).contains(Substance.exact(found))
        && !isAsDeclared(relative, found)) {
      spare(relative, "is not as Tend left it");
      return false;
    }
    return !(found instanceof Folder folder) || isEmptied(folder, enter(folder, relative));
  }

  private boolean isAsDeclared(String relative, Entry found) throws IOException {
    if (want.isAbsent()) {
      return false;
    } else if (want.source().isEmpty()) {
      Goal goal = Goal.of(want, null, Rights.NONE);
      return relative.isEmpty() && Substance.exact(goal).equals(Substance.exact(found));
    }
    Entry source = context.machine().disk().follow(want.source().get()).orElse(null);
    try (Entry model = Source.below(source, relative)) {
      return model != null && Substance.exact(model).equals(Substance.exact(found));
    }
  }

  /** In a plan, what the removals before this one would take is still there. */
  private boolean isEmptied(Folder folder, Set<String> gone) throws IOException {
    Planning plan = context.planning().orElse(null);
    for (String name : folder.names()) {
      if (!gone.contains(name)
          && (plan == null || !plan.changes(uid(folder.path() + "/" + name)))) {
        spared.add(folder.path() + " holds " + name + ", so it stays");
        return false;
      }
    }
    return true;
  }

  /** Returns the names that go. The folder is null if a survey has only imagined it. */
  private Set<String> enter(@Nullable Folder folder, String relative)
      throws IOException, InterruptedException {
    Set<String> gone = new HashSet<>();
    steps.leave();
    try {
      for (String name : past.namesIn(relative)) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        Steps.Spot spot = new Steps.Spot(folder, name, join(relative, name));
        try (Entry found = folder == null ? null : folder.find(name).orElse(null)) {
          if (folder != null
              && found != null
              && found.status().mount() != folder.status().mount()) {
            spare(spot.relative(), "is a mount point now");
          } else if (context.declares(uid(want.location() + "/" + spot.relative()))) {
            spare(spot.relative(), "belongs to another resource now");
          } else if (visit(spot, found)) {
            gone.add(name);
          }
        }
      }
      steps.leave();
    } finally {
      steps.abandon();
    }
    return gone;
  }

  private Uid uid(String path) {
    return new Uid(Uid.path(want.location()).scheme(), path);
  }

  private static String join(String relative, String name) {
    return relative.isEmpty() ? name : relative + "/" + name;
  }

  private void spare(String relative, String why) {
    spared.add(want.location() + (relative.isEmpty() ? "" : "/" + relative) + " " + why);
  }
}
