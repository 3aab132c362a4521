package dev.tend.engine.run;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Removals;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Removal;
import dev.tend.engine.spi.Memo;
import dev.tend.engine.undo.Departures;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether the resources that have left a graph may be undone now. For one thread at a time.
 */
final class Sweeper {
  /** A half-finished update of the graph's files is a valid, smaller graph. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  /**
   * What is to be done.
   *
   * @param waitNanos if above 0, nothing is decided yet; ask again after that time
   */
  record Decision(List<Removal> released, Optional<Status.Held> held, long waitNanos) {
    static final Decision NOTHING = new Decision(List.of(), Optional.empty(), 0);
  }

  private final Books books;
  private final Catalog catalog;
  private final Settings settings;
  private final Set<Long> approved = new HashSet<>();
  private long quietAt = System.nanoTime();

  Sweeper(Books books, Catalog catalog, Settings settings) {
    this.books = books;
    this.catalog = catalog;
    this.settings = settings;
  }

  /** The graph has been edited. */
  void disturb() {
    if (settings.mode() != Settings.Mode.ONCE) {
      quietAt = System.nanoTime() + QUIET.toNanos();
    }
  }

  long untilQuiet() {
    return quietAt - System.nanoTime();
  }

  /** The doubt is why the graph may not be what its author means, if there is such a reason. */
  Decision decide(CompiledGraph graph, @Nullable String doubt) {
    List<Removal> due = books.isEmpty() ? List.of() : Departures.of(books.gone(), graph);
    if (due.isEmpty()) {
      approved.clear();
      return Decision.NOTHING;
    }
    if (untilQuiet() > 0) {
      return new Decision(List.of(), Optional.empty(), untilQuiet());
    }
    List<Memo> real =
        due.stream().map(Removal::memo).filter(memo -> memo.trace().isPresent()).toList();
    String obstacle = doubt != null ? doubt : obstacleTo(due, graph);
    if (obstacle == null && !isTooMany(real)) {
      return new Decision(due, Optional.empty(), 0);
    }
    String why =
        obstacle != null
            ? obstacle
            : "%d removals are more than --max-removals (%d) allows"
                .formatted(real.size(), settings.removals().most());
    List<ResourceId> ids = real.stream().map(Memo::id).toList();
    return new Decision(
        List.of(),
        ids.isEmpty() ? Optional.empty() : Optional.of(new Status.Held(ids, why, obstacle == null)),
        0);
  }

  private @Nullable String obstacleTo(List<Removal> due, CompiledGraph graph) {
    for (Removal removal : due) {
      String kind = removal.memo().id().kind();
      if (removal.memo().trace().isPresent() && !catalog.plugins.kindNames().contains(kind)) {
        return "the kind \"" + kind + "\" is not installed";
      }
    }
    return graph.isPartial()
        ? "a kind, an export or the World is missing, so the graph may be incomplete"
        : null;
  }

  private boolean isTooMany(List<Memo> real) {
    Removals rules = settings.removals();
    return !rules.approved()
        && !rules.destroy()
        && real.stream().filter(memo -> !approved.contains(memo.number())).count() > rules.most();
  }

  /** Approves those that are due now, and no later ones. */
  void approve() {
    books.gone().forEach(memo -> approved.add(memo.number()));
  }
}
