package dev.tend.resource.file.entry;

import dev.tend.api.Failure;
import dev.tend.api.machine.Disk;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Folder;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.spec.FileSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds what a resource copies. */
public final class SourceLookup {
  private SourceLookup() {}

  /** The source, or null if none is declared. A missing one never reads as empty. */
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

  /** The entry at a path below the top, reached through no link. It takes over closing the top. */
  public static @Nullable Entry below(@Nullable Entry top, String relative) throws Failure {
    Entry entry = top;
    for (String name : relative.isEmpty() ? new String[0] : relative.split("/", -1)) {
      try (Entry above = entry) {
        entry = above instanceof Folder folder ? folder.find(name).orElse(null) : null;
      }
    }
    return entry;
  }

  /** Why the goal's source must not be copied now, or why a copy of it must not be used. */
  public static Optional<String> beingWritten(DesiredEntry desired, Disk disk) throws Failure {
    Entry source = desired.source();
    return source == null ? Optional.empty() : disk.beingWritten(source);
  }
}
