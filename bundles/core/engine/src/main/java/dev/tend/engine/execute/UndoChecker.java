package dev.tend.engine.execute;

import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.engine.bind.BoundResource;
import dev.tend.engine.compile.Step;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.removal.RemovalPolicy;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.SchedulerInbox;
import dev.tend.engine.spi.UndoRecord;
import dev.tend.engine.undo.LeftoverNotes;
import java.util.Objects;

/** Checks the undo of a resource that has left the graph, and drops its record once it is done. */
record UndoChecker(
    UndoRecords records, RemovalPolicy removalPolicy, SchedulerInbox inbox, boolean onlyPlans) {

  Finding check(Job job, Step.Undo undo, BoundResource<?> bound, Context context) throws Exception {
    UndoRecord record = records.current(undo.pending().record());
    if (record == null || record.trace().isEmpty()) {
      return found(job, Finding.inOrder());
    }
    Past past = records.pastOf(record, record.trace().get());
    Finding finding = Objects.requireNonNull(bound.undo(past, context), "undo returned null");
    Change.Verb verb = finding instanceof Change change ? change.verb() : null;
    boolean isPurgedAfterwards = !removalPolicy.purgersOf(record).isEmpty();
    if (verb == Change.Verb.UPDATE && !isPurgedAfterwards) {
      LeftoverNotes.ofRestored(record, Objects.requireNonNull(undo.kind()))
          .ifPresent(context.log()::info);
    }
    // A plan must show that a purge takes what this undo leaves. Its ledger is only read.
    if (onlyPlans && verb != Change.Verb.REMOVE && isPurgedAfterwards) {
      dropRecord(record);
    }
    return found(job, finding);
  }

  /** Drops the record if the job is an undo with nothing left to do. Returns the finding. */
  Finding found(Job job, Finding finding) {
    if (job.step() instanceof Step.Undo undo && !job.isNoop()) {
      // A folder that is spared for what the graph keeps in it can still go once that has gone.
      boolean sparedForGood =
          finding instanceof Finding.Spared && !undo.pending().enclosesDeclared();
      if (finding instanceof Finding.InOrder || sparedForGood) {
        dropRecord(undo.pending().record());
      }
    }
    return finding;
  }

  /** A purge leaves a thing alone while it has a record, so it must now look again. */
  void dropRecord(UndoRecord record) {
    var _ = records.forget(record);
    for (ResourceId purger : removalPolicy.purgersOf(record)) {
      inbox.post(scheduler -> scheduler.recheckIfPresent(purger));
    }
  }
}
