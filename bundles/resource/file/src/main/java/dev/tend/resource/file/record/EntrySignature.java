package dev.tend.resource.file.record;

import dev.tend.api.Sha256;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.entry.DesiredEntry;
import java.io.IOException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What is at a path, as the ledger keeps it: {@code absent}, {@code link TARGET}, {@code file SIZE}
 * in a prior state, {@code file SHA256} in what a change leaves, or the name of another type.
 */
public final class EntrySignature {
  public static final String ABSENT = "absent";
  static final String FOLDER = "folder";
  public static final String FILE = "file ";
  static final String LINK = "link ";

  private EntrySignature() {}

  public static String ofType(Status.Type type) {
    return type.name().toLowerCase(Locale.ROOT);
  }

  /**
   * A file is described by its size, since a prior state is shown and a digest lets a short secret
   * be guessed.
   */
  static String withSize(@Nullable Entry entry) throws IOException {
    if (entry == null) {
      return ABSENT;
    }
    return switch (entry.status().type()) {
      case FILE -> FILE + entry.status().size();
      case LINK -> LINK + RecordedAspect.escape(entry.target());
      default -> ofType(entry.status().type());
    };
  }

  public static String withDigest(@Nullable Entry entry) throws IOException {
    return entry != null && entry.status().type() == Status.Type.FILE
        ? FILE + Sha256.hex(entry.read())
        : withSize(entry);
  }

  public static String withDigest(DesiredEntry desired) throws IOException {
    return switch (desired.type()) {
      case FILE -> FILE + Sha256.hex(desired.read());
      case LINK -> LINK + RecordedAspect.escape(desired.target());
      default -> ofType(desired.type());
    };
  }
}
