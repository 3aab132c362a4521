package dev.tend.itests.plan;

import dev.tend.itests.harness.TestSite;
import java.io.IOException;

/** Graphs whose resources are undone when they leave. */
final class UndoableGraphs {
  private UndoableGraphs() {}

  static void undoable(TestSite site, String resources) throws IOException {
    site.write(TestSite.GRAPH, "graph: test\non_remove: undo\nresources:\n" + resources.indent(2));
  }

  /** Each file is named after its letter, and holds it. */
  static void files(TestSite site, String letters) throws IOException {
    StringBuilder files = new StringBuilder("noop: [{name: stays}]\nfile: [");
    for (String letter : letters.split("", 0)) {
      files.append(letter.isEmpty() ? "" : "{name: $DIR/%s, content: %<s},".formatted(letter));
    }
    undoable(site, files + "]");
  }
}
