package dev.tend.resource.archive;

import dev.tend.api.machine.Access;
import dev.tend.api.machine.Status;

/**
 * One file, folder or link that an archive puts on disk.
 *
 * @param name relative to the target folder, which itself has the empty name
 * @param content a file's checksum, or a link's target
 * @param ordinal which member of the archive holds a file's content
 */
record UnpackedEntry(String name, Status.Type type, int mode, String content, int ordinal) {
  static UnpackedEntry folder(String name, int mode) {
    return new UnpackedEntry(name, Status.Type.FOLDER, mode, "", -1);
  }

  static String parentOf(String name) {
    return name.substring(0, Math.max(0, name.lastIndexOf('/')));
  }

  boolean isFolder() {
    return type == Status.Type.FOLDER;
  }

  TypeAndContent typeAndContent() {
    return new TypeAndContent(type + " " + content);
  }

  Access access(Access owners) {
    return type == Status.Type.LINK ? owners : owners.withMode(mode);
  }
}
