package dev.tend.resource.file;

import dev.tend.api.machine.Status;

/** What things on disk are called in messages. */
final class Words {
  private Words() {}

  static String of(Status.Type type) {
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
