package dev.tend.resource.archive;

import java.io.IOException;
import java.io.InputStream;

/** One entry of an archive, as it describes itself. */
record Member(String name, Sort sort, int mode, String target, InputStream content) {
  enum Sort {
    FILE,
    FOLDER,
    LINK,
    HARD_LINK,
    SPECIAL
  }

  /** Takes each member in turn. Its content can be read during the call only. */
  @FunctionalInterface
  interface Visitor {
    void visit(int ordinal, Member member) throws IOException, InterruptedException;
  }
}
