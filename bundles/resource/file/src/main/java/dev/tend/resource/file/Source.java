package dev.tend.resource.file;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds what a resource copies. */
final class Source {
  private Source() {}

  /** The source, or null if none is declared. A missing one never reads as empty. */
  static @Nullable Entry open(Spec want, Disk disk) throws IOException {
    if (want.source().isEmpty()) {
      return null;
    }
    Path path = want.source().get();
    Entry source = disk.follow(path).orElse(null);
    if (source == null) {
      throw new NotYet("the source " + path + " does not exist; make it, or correct its path");
    }
    Status.Type type = source.status().type();
    if (type != want.type()) {
      source.close();
      String cure =
          switch (type) {
            case FOLDER -> "end the path with / to copy a folder";
            case FILE -> "drop the / from the end of the path to copy a file";
            default -> "only files and folders can be copied";
          };
      throw new Failure("the source " + path + " is a " + Words.of(type) + "; " + cure).untouched();
    }
    return source;
  }

  static void requireGenuine(@Nullable Entry source) throws Failure {
    if (source != null && source.mayBePlanted()) {
      throw new Failure(
              "will not copy "
                  + source.path()
                  + ": it may be a hard link that another user planted; replace it with a copy")
          .untouched();
    }
  }
}
