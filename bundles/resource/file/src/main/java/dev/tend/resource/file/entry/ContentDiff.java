package dev.tend.resource.file.entry;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Planning;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.kit.disk.DiskEntries;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says how content differs: by the first line that does if anyone may read both sides, and
 * otherwise by size alone. Even a hash would let a short secret be guessed.
 */
final class ContentDiff {
  private static final int OTHERS_READ = 04;

  private static final int LARGEST = 1 << 16;

  /** Every change of a plan is in memory at once. */
  private static final int LARGEST_IN_PLAN = 1 << 18;

  private ContentDiff() {}

  /** The found entry is a regular file, or null if there is none. */
  static Diff between(
      @Nullable Entry found, DesiredEntry desired, Access access, FileSpec want, Context context)
      throws IOException {
    Planning plan = context.planning().orElse(null);
    long size = found == null ? 0 : found.status().size();
    Diff bySize =
        Diff.of(
            "content",
            found == null ? Optional.empty() : bytes(size),
            found != null && size == desired.size()
                ? "other content of that size"
                : bytes(desired.size()));
    if (!want.diff()
        || (found == null && plan == null)
        || Math.max(size, desired.size()) > (plan == null ? LARGEST : LARGEST_IN_PLAN)) {
      return bySize;
    }
    boolean open = arePublic(found, desired, access, want.location(), context.machine().disk());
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

  private static boolean arePublic(
      @Nullable Entry found, DesiredEntry desired, Access access, Path path, Disk disk)
      throws IOException {
    Entry source = desired.source();
    int usual = found == null ? ~disk.umask() : found.status().mode();
    return (access.mode().orElse(usual) & OTHERS_READ) != 0
        && (found == null ? DiskEntries.canOthersReach(path.toString()) : isPublic(found))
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
