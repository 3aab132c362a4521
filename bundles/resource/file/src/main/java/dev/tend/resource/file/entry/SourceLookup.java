package dev.tend.resource.file.entry;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Opens the file or folder that a resource copies. */
public final class SourceLookup {
  private SourceLookup() {}

  /** Null if no source is declared. A missing source is an error, and never counts as empty. */
  public static @Nullable Entry open(FileSpec want, Disk disk) throws IOException {
    if (want.source().isEmpty()) {
      return null;
    }
    Path path = want.source().get();
    Entry source = disk.follow(path).orElse(null);
    if (source == null) {
      throw new PreconditionException(
          "the source " + path + " does not exist; make it, or correct its path");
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
      throw new Failure("the source " + path + " is a " + EntryTypeNames.of(type) + "; " + cure)
          .untouched();
    }
    return source;
  }
}
