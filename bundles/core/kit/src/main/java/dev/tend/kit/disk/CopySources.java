package dev.tend.kit.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rules for a file that is copied. */
public final class CopySources {
  private CopySources() {}

  public static void requireNotPlanted(@Nullable Entry source) throws Failure {
    if (source != null && source.mayBePlanted()) {
      throw new Failure(
              "will not copy "
                  + source.path()
                  + ": it may be a hard link that another user planted; replace it with a copy")
          .untouched();
    }
  }

  /** Vim keeps its swap file open for as long as it runs and then deletes it, so nobody waits. */
  public static boolean isSwapFile(Entry entry) {
    String name = entry.path().substring(entry.path().lastIndexOf('/') + 1);
    return name.startsWith(".") && name.matches("(?s).*\\.sw[a-p]");
  }

  /** Why a file, or a folder as a whole, must not be copied now. */
  public static Optional<String> beingWritten(Entry source, Disk disk) throws Failure {
    if (!(source instanceof Folder folder)) {
      return isSwapFile(source) ? Optional.empty() : disk.beingWritten(source);
    }
    for (String name : folder.names()) {
      try (Entry entry = folder.find(name).orElse(null)) {
        Optional<String> writer = entry == null ? Optional.empty() : beingWritten(entry, disk);
        if (writer.isPresent()) {
          return writer;
        }
      }
    }
    return Optional.empty();
  }
}
