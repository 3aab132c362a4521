package dev.tend.resource.file.entry;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes how one entry differs from what it should be. */
public final class EntryDiffs {
  private EntryDiffs() {}

  public static void addTypeAndContent(
      DesiredEntry desired,
      @Nullable Entry found,
      Access access,
      FileSpec want,
      Context context,
      List<Diff> diffs)
      throws IOException {
    Entry alike = found != null && found.status().type() == desired.type() ? found : null;
    if (found != null && alike == null) {
      diffs.add(
          Diff.of(
              "type", EntryTypeNames.of(found.status().type()), EntryTypeNames.of(desired.type())));
    }
    if (desired.type() == Status.Type.LINK) {
      Object target = alike == null ? Optional.empty() : alike.target();
      diffs.add(Diff.of("target", target, desired.target()));
    } else if (desired.hasContent()) {
      diffs.add(ContentDiff.between(alike, desired, access, want, context));
    }
  }

  public static void addAccess(
      FileSpec want, Status.Type type, @Nullable Entry found, Access access, List<Diff> diffs) {
    Status old = found != null && found.status().type() == type ? found.status() : null;
    Object nothing = Optional.empty();
    if (access.mode().isPresent() && (old == null || old.mode() != access.mode().getAsInt())) {
      Object mode = old == null ? nothing : FileOwnership.octal(old.mode());
      diffs.add(Diff.of("mode", mode, FileOwnership.octal(access.mode().getAsInt())));
    }
    if (access.owner().isPresent() && (old == null || old.owner() != access.owner().getAsLong())) {
      diffs.add(Diff.of("owner", old == null ? nothing : old.owner(), want.owner()));
    }
    if (access.group().isPresent() && (old == null || old.group() != access.group().getAsLong())) {
      diffs.add(Diff.of("group", old == null ? nothing : old.group(), want.group()));
    }
  }
}
