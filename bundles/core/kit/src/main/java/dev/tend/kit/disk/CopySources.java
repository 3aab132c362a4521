package dev.tend.kit.disk;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks on a file that a kind is about to copy. */
public final class CopySources {
  private CopySources() {}

  /**
   * Fails, having changed nothing, if the source {@linkplain Entry#mayBePlanted may be planted}.
   */
  public static void requireNotPlanted(@Nullable Entry source) throws Failure {
    if (source != null && source.mayBePlanted()) {
      throw new Failure(
              "will not copy "
                  + source.path()
                  + ": it may be a hard link that another user planted; replace it with a copy")
          .untouched();
    }
  }

  /**
   * Whether it is named like a swap file of Vim. Vim keeps one open for as long as it runs and then
   * deletes it, so it is not worth waiting for.
   */
  public static boolean isSwapFile(Entry entry) {
    String name = entry.path().substring(entry.path().lastIndexOf('/') + 1);
    return name.startsWith(".") && name.matches("(?s).*\\.sw[a-p]");
  }

  /** Why a file, or any file in a folder, must not be copied now: a program is writing to it. */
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
