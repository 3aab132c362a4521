package dev.tend.service.remote.transfer;

import dev.tend.api.Failure;
import dev.tend.service.remote.protocol.Message;

/**
 * One entry of a child's working folder.
 *
 * @param path relative to that folder
 * @param content a link's target, or a file's key: its hash, a dash, and its mode in octal
 */
record ManifestItem(String path, Type type, String content) {
  /** In the order in which changes are made, so that nothing is named before it is there. */
  enum Type {
    FOLDER,
    /** A file that the host may keep for the next run. */
    KEPT,
    /** A file that may hold secrets, and goes with the run. */
    PRIVATE,
    LINK
  }

  static ManifestItem of(Message message) throws Failure {
    return new ManifestItem(message.word(0), message.constant(1, Type.class), message.word(2));
  }

  Message toMessage() {
    return Message.of(Message.Type.ITEM, path, type, content);
  }

  static ManifestItem folder(String path, int mode) {
    return new ManifestItem(path, Type.FOLDER, Integer.toOctalString(mode));
  }

  boolean isFile() {
    return type == Type.KEPT || type == Type.PRIVATE;
  }

  static String key(String hash, int mode) {
    return hash + "-" + Integer.toOctalString(mode);
  }

  static int modeIn(String key) {
    return Integer.parseInt(key.substring(key.indexOf('-') + 1), 8);
  }
}
