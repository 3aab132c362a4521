package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Backup;
import dev.tend.engine.Observer;
import dev.tend.engine.spi.ChangeHistory;
import java.util.List;
import java.util.Optional;

/**
 * Sets a damaged history aside with a warning, since no repair or undo depends on it. A plan, which
 * changes nothing, treats a damaged one as empty.
 */
public final class SelfHealingHistory {
  private interface Call<T> {
    T run() throws Failure;
  }

  private interface Action {
    void run() throws Failure;
  }

  private final ChangeHistory history;
  private final boolean readOnly;
  private final Observer observer;
  private boolean ignored;

  public SelfHealingHistory(ChangeHistory history, boolean readOnly, Observer observer) {
    this.history = history;
    this.readOnly = readOnly;
    this.observer = observer;
  }

  void inspect() throws Failure {
    run(history::inspect);
  }

  void write(List<ChangeHistory.Write> writes) throws Failure {
    run(() -> history.write(writes));
  }

  Optional<ChangeHistory.Event> origin(String key) throws Failure {
    return call(Optional.empty(), () -> history.origin(key));
  }

  List<Backup> backupsOf(long event) throws Failure {
    return call(List.of(), () -> history.backupsOf(event));
  }

  List<ChangeHistory.Event> eventsOf(ResourceId id) throws Failure {
    return call(List.of(), () -> history.eventsOf(id));
  }

  public long lastEvent() throws Failure {
    return call(0L, history::lastEvent);
  }

  private void run(Action action) throws Failure {
    call(
        false,
        () -> {
          action.run();
          return true;
        });
  }

  private synchronized <T> T call(T whenIgnored, Call<T> call) throws Failure {
    if (ignored) {
      return whenIgnored;
    }
    try {
      return call.run();
    } catch (Failure failure) {
      if (!history.isDamaged()) {
        throw failure;
      }
    }
    ignored = readOnly;
    String outcome =
        readOnly
            ? "the next apply or run sets it aside"
            : "it is set aside as " + history.setAside() + ", and a new one is started";
    observer.log(Observer.Level.WARN, "", "the ledger's history is damaged; " + outcome);
    return readOnly ? whenIgnored : call.run();
  }
}
