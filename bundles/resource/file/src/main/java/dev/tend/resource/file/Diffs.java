package dev.tend.resource.file;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says how one entry differs from its goal. */
final class Diffs {
  private Diffs() {}

  /** Its type, target and content. */
  static void addSubstance(
      Goal goal, @Nullable Entry found, Access access, Spec want, Context context, List<Diff> diffs)
      throws IOException {
    Entry alike = found != null && found.status().type() == goal.type() ? found : null;
    if (found != null && alike == null) {
      diffs.add(Diff.of("type", Words.of(found.status().type()), Words.of(goal.type())));
    }
    if (goal.type() == Status.Type.LINK) {
      Object target = alike == null ? Optional.empty() : alike.target();
      diffs.add(Diff.of("target", target, goal.target()));
    } else if (goal.hasContent()) {
      diffs.add(ContentDiff.between(alike, goal, access, want, context));
    }
  }

  static void addAccess(
      Spec want, Status.Type type, @Nullable Entry found, Access access, List<Diff> diffs) {
    Status old = found != null && found.status().type() == type ? found.status() : null;
    Object nothing = Optional.empty();
    if (access.mode().isPresent() && (old == null || old.mode() != access.mode().getAsInt())) {
      Object mode = old == null ? nothing : Mode.octal(old.mode());
      diffs.add(Diff.of("mode", mode, Mode.octal(access.mode().getAsInt())));
    }
    if (access.owner().isPresent() && (old == null || old.owner() != access.owner().getAsLong())) {
      diffs.add(Diff.of("owner", old == null ? nothing : old.owner(), want.owner()));
    }
    if (access.group().isPresent() && (old == null || old.group() != access.group().getAsLong())) {
      diffs.add(Diff.of("group", old == null ? nothing : old.group(), want.group()));
    }
  }
}
