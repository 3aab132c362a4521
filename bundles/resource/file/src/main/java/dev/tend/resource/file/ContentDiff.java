package dev.tend.resource.file;

import dev.tend.api.Bytes;
import dev.tend.api.kind.Diff;
import dev.tend.api.machine.Access;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says how content differs: by the first line that does if anyone may read both sides, and
 * otherwise by size alone. Even a hash would let a short secret be guessed.
 */
final class ContentDiff {
  private static final int OTHERS_READ = 04;
  private static final int OTHERS_ENTER = 01;

  private ContentDiff() {}

  static Diff between(Entry found, @Nullable Bytes old, Goal goal, Access access, Disk disk)
      throws IOException {
    Entry source = goal.source();
    if (old != null
        && goal.size() <= Before.LARGEST_CONTENT
        && (access.mode().orElse(OTHERS_READ) & OTHERS_READ) != 0
        && isPublic(found, disk)
        && (source == null || isPublic(source, disk))) {
      try (InputStream in = goal.read()) {
        Optional<String> before = old.text();
        Optional<String> after = Bytes.copyOf(in.readNBytes(Before.LARGEST_CONTENT)).text();
        if (before.isPresent() && after.isPresent()) {
          return firstDifference(before.get(), after.get());
        }
      }
    }
    long size = found.status().size();
    String wanted = size == goal.size() ? "other content of that size" : Words.bytes(goal.size());
    return Diff.of("content", Words.bytes(size), wanted);
  }

  private static boolean isPublic(Entry file, Disk disk) {
    if ((file.status().mode() & OTHERS_READ) == 0) {
      return false;
    }
    try {
      for (Path at = Path.of(file.path()).getParent(); at != null; at = at.getParent()) {
        try (Entry folder = disk.find(at).orElse(null)) {
          if (folder == null || (folder.status().mode() & OTHERS_ENTER) == 0) {
            return false;
          }
        }
      }
      return true;
    } catch (IOException | InvalidPathException cannotTell) {
      return false;
    }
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
