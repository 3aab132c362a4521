package dev.tend.resource.archive;

import java.io.IOException;
import java.io.InputStream;

/** One entry of an archive, as it describes itself. */
record ArchiveMember(String name, Type type, int mode, String target, InputStream content) {
  enum Type {
    FILE,
    FOLDER,
    LINK,
    HARD_LINK,
    SPECIAL
  }

  /** Takes each member in turn. Its content can be read during the call only. */
  @FunctionalInterface
  interface Visitor {
    void visit(int ordinal, ArchiveMember member) throws IOException, InterruptedException;
  }
}
