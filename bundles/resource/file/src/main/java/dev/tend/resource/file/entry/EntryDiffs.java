package dev.tend.resource.file.entry;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Planning;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.kit.disk.FileOwnership;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Describes how one entry differs from what it should be. */
public record EntryDiffs(FileSpec want, Context context) {
  private static final int OTHERS_READ = 04;

  private static final int LARGEST = 1 << 16;

  /** Every change of a plan is in memory at once. */
  private static final int LARGEST_IN_PLAN = 1 << 18;

  public List<Diff> ofTypeAndContent(DesiredEntry desired, @Nullable Entry found, Access access)
      throws IOException {
    List<Diff> diffs = new ArrayList<>();
    Entry alike = found != null && found.status().type() == desired.type() ? found : null;
    if (found != null && alike == null) {
      String type = EntryTypeNames.of(found.status().type());
      diffs.add(Diff.of("type", type, EntryTypeNames.of(desired.type())));
    }
    if (desired.type() == Status.Type.LINK) {
      Object target = alike == null ? Optional.empty() : alike.target();
      diffs.add(Diff.of("target", target, desired.target()));
    } else if (desired.hasContent()) {
      diffs.add(ofContent(alike, desired, access));
    }
    return diffs;
  }

  public List<Diff> ofAccess(Status.Type type, @Nullable Entry found, Access access) {
    List<Diff> diffs = new ArrayList<>();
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
    return diffs;
  }

  /**
   * Says how content differs: by the first line that does if anyone may read both sides, and
   * otherwise by size alone. Even a hash would let a short secret be guessed.
   *
   * @param found a regular file, or null if there is none
   */
  private Diff ofContent(@Nullable Entry found, DesiredEntry desired, Access access)
      throws IOException {
    Planning plan = context.planning().orElse(null);
    long size = found == null ? 0 : found.status().size();
    boolean sameSize = found != null && size == desired.size();
    String wanted = sameSize ? "other content of that size" : bytes(desired.size());
    Diff bySize = Diff.of("content", found == null ? Optional.empty() : bytes(size), wanted);
    if (!want.diff()
        || (found == null && plan == null)
        || Math.max(size, desired.size()) > (plan == null ? LARGEST : LARGEST_IN_PLAN)) {
      return bySize;
    }
    boolean open = arePublic(found, desired, access);
    if (!open && (plan == null || !plan.showsPrivateContent())) {
      return bySize;
    }
    String before = found == null ? "" : text(found::read);
    String after = text(desired::read);
    if (before == null || after == null) {
      return bySize;
    }
    Diff diff = found != null && open ? firstDifference(before, after) : bySize;
    return plan == null ? diff : diff.withTexts(before, after);
  }

  private static @Nullable String text(Backup.Source content) {
    try (InputStream in = content.open()) {
      return Bytes.copyOf(in.readNBytes(LARGEST_IN_PLAN)).text().orElse(null);
    } catch (IOException unreadable) {
      // A file that cannot be read can still be replaced.
      return null;
    }
  }

  private boolean arePublic(@Nullable Entry found, DesiredEntry desired, Access access)
      throws IOException {
    Entry source = desired.source();
    int usual = found == null ? ~context.machine().disk().umask() : found.status().mode();
    return (access.mode().orElse(usual) & OTHERS_READ) != 0
        && (found == null
            ? DiskEntries.canOthersReach(want.location().toString())
            : isPublic(found))
        && (source == null || isPublic(source));
  }

  private static boolean isPublic(Entry file) {
    return (file.status().mode() & OTHERS_READ) != 0 && DiskEntries.canOthersReach(file.path());
  }

  private static String bytes(long count) {
    return count == 1 ? "1 byte" : count + " bytes";
  }

  private static Diff firstDifference(String before, String after) {
    int line = 1;
    int start = 0;
    int shared = Math.min(before.length(), after.length());
    for (int at = 0; at < shared && before.charAt(at) == after.charAt(at); at++) {
      if (before.charAt(at) == '\n') {
        line++;
        start = at + 1;
      }
    }
    return Diff.of("content", "line " + line + " " + lineAt(before, start), lineAt(after, start));
  }

  private static String lineAt(String text, int start) {
    if (start == text.length()) {
      return "(end of file)";
    }
    int end = text.indexOf('\n', start);
    StringBuilder line = new StringBuilder("\"");
    for (int at = start; at < (end < 0 ? text.length() : end); at++) {
      char c = text.charAt(at);
      if (Character.isISOControl(c)) {
        line.append("\\x").append(Integer.toHexString(0x100 | c), 1, 3);
      } else {
        line.append(c);
      }
    }
    return line.append(end < 0 ? "\" (no line break)" : "\"").toString();
  }
}
