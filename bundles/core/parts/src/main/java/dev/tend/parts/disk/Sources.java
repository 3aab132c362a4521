package dev.tend.parts.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import org.jspecify.annotations.Nullable;

/** The rules for a file that is copied. */
public final class Sources {
  private Sources() {}

  public static void requireGenuine(@Nullable Entry source) throws Failure {
    if (source != null && source.mayBePlanted()) {
      throw new Failure(
              "will not copy "
                  + source.path()
                  + ": it may be a hard link that another user planted; replace it with a copy")
          .untouched();
    }
  }

  /**
   * Vim keeps its swap file open for as long as it runs, and then deletes it. Nobody waits for it.
   */
  public static boolean isEditorsSwapFile(Entry entry, Disk disk) throws Failure {
    String name = entry.path().substring(entry.path().lastIndexOf('/') + 1);
    return name.startsWith(".")
        && name.matches("(?s).*\\.sw[a-p]")
        && disk.beingWritten(entry).isPresent();
  }
}
