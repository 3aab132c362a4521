package dev.tend.engine.schedule;

import dev.tend.api.graph.ResourceId;
import dev.tend.engine.compile.Step;
import java.util.HashMap;
import java.util.Map;

/**
 * The refreshes that are owed. A record is in the ledger from before the action that may cause the
 * refresh until nothing is promised, owed or being delivered, so a crash can repeat a refresh but
 * cannot lose one. Debts outlive graph switches, and wait for a resource that has left the graph.
 */
final class PendingRefreshes {
  private static final class Debt {
    int promises;
    boolean owed;
    boolean delivering;
  }

  private final Map<ResourceId, Debt> debts = new HashMap<>();
  private final SchedulerCommands commands;

  PendingRefreshes(SchedulerCommands commands) {
    this.commands = commands;
  }

  /** Takes on a debt that the ledger holds, or is about to. */
  void markOwed(ResourceId id) {
    debtOf(id).owed = true;
  }

  /** An undo is owed nothing, even if a resource of the same id is. */
  boolean isOwed(Step step) {
    Debt debt = debts.get(step.id());
    return debt != null && debt.owed && !(step instanceof Step.Undo);
  }

  /** An action that notifies the resource is about to run. */
  void actionStarting(ResourceId id) {
    debtOf(id).promises++;
    // Asked for each time: an earlier write may have failed.
    commands.recordRefresh(id);
  }

  /** That action has ended. */
  void actionEnded(ResourceId id, boolean changed) {
    Debt debt = debtOf(id);
    debt.promises--;
    debt.owed |= changed;
    settleIfClear(id, debt);
  }

  void beginDelivery(ResourceId id) {
    Debt debt = debtOf(id);
    debt.owed = false;
    debt.delivering = true;
  }

  void endDelivery(ResourceId id, boolean delivered) {
    Debt debt = debtOf(id);
    debt.delivering = false;
    debt.owed |= !delivered;
    settleIfClear(id, debt);
  }

  private void settleIfClear(ResourceId id, Debt debt) {
    if (debt.promises == 0 && !debt.owed && !debt.delivering) {
      debts.remove(id);
      commands.clearRefresh(id);
    }
  }

  private Debt debtOf(ResourceId id) {
    return debts.computeIfAbsent(id, _ -> new Debt());
  }
}
