package dev.tend.resource.file.entry;

import dev.tend.api.machine.Status;

/** What things on disk are called in messages. */
public final class EntryTypeNames {
  private EntryTypeNames() {}

  public static String of(Status.Type type) {
    return switch (type) {
      case FILE -> "file";
      case FOLDER -> "folder";
      case LINK -> "symbolic link";
      case FIFO -> "FIFO";
      case SOCKET -> "socket";
      case DEVICE -> "device";
    };
  }

  static String bytes(long count) {
    return count == 1 ? "1 byte" : count + " bytes";
  }
}
