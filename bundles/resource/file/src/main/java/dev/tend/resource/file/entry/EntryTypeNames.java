package dev.tend.resource.file.entry;

import dev.tend.api.machine.Status;

/** What the types of entry are called in messages. */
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
}
