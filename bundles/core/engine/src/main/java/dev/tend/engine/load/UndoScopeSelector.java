package dev.tend.engine.load;

import dev.tend.api.graph.Graph;
import dev.tend.engine.Settings;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.spi.GraphScope;
import dev.tend.engine.spi.UndoRecord;
import dev.tend.engine.undo.LinkedScopes;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides which of the ledger's records are a graph's own. */
record UndoScopeSelector(
    UndoRecords undoRecords, OneTimeWarnings warnings, Settings settings, boolean plans) {

  GraphScope choose(Graph graph, OpenGapi from) {
    GraphScope own = new GraphScope(graph.name(), settings.source().orElse(from.origin()));
    if (undoRecords.isEmpty() || settings.source().isPresent()) {
      return own;
    }
    Set<GraphScope> stored = undoRecords.scopes();
    Optional<GraphScope> linked = LinkedScopes.ofSameFile(own, stored);
    // Only a plan may guess, since apply would undo what may be another graph's.
    if (linked.isEmpty() && plans) {
      linked = LinkedScopes.afterSwap(own, stored);
      if (linked.isPresent()) {
        String swap = linked.get().source() + " leads to " + own.source();
        warnings.log().info("this plan shows what happens once " + swap);
      }
    }
    return linked.orElse(own);
  }

  /** Call it once the graph is in force. */
  void warnOfOtherSources() {
    List<UndoRecord> strays = undoRecords.isEmpty() ? List.of() : undoRecords.leftByOtherSources();
    if (!strays.isEmpty()) {
      UndoRecord first = strays.getFirst();
      warnings.once(
          "a graph of this name from %s has left %s%s, which this one does not declare; give --adopt to undo that"
              .formatted(
                  first.scope().source(),
                  first.id(),
                  strays.size() > 1 ? " and " + (strays.size() - 1) + " more" : ""));
    }
  }
}
