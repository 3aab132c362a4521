package dev.tend.engine.execute;

import dev.tend.api.Failure;
import dev.tend.api.kind.Batch;
import dev.tend.engine.compile.Step;
import dev.tend.engine.log.FailureMessages;
import dev.tend.engine.record.BatchingWriter;
import dev.tend.engine.record.ChangeRecorder;
import dev.tend.engine.record.LedgerAccess;
import dev.tend.engine.record.UndoRecords;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes one change, or a batch of them, once all that must be recorded first is on disk. */
final class ActionRunner {
  private final List<JobExecution> attempts;
  private final List<Future<@Nullable Failure>> debts;
  private final LedgerAccess journal;
  private final UndoRecords undoRecords;

  ActionRunner(
      List<JobExecution> attempts,
      List<Future<@Nullable Failure>> debts,
      LedgerAccess journal,
      UndoRecords undoRecords) {
    this.attempts = attempts;
    this.debts = debts;
    this.journal = journal;
    this.undoRecords = undoRecords;
  }

  /** Returns, for each attempt in order, the event that says how it went. */
  List<Runnable> run() {
    List<ChangeRecorder> papers = new ArrayList<>(attempts.size());
    List<@Nullable Failure> failures = new ArrayList<>(attempts.size());
    try {
      BatchBackups backups = new BatchBackups(attempts);
      for (JobExecution execution : attempts) {
        papers.add(
            new ChangeRecorder(
                execution, backups.sharedBy(execution.job.change()), undoRecords, journal));
      }
      awaitDebts();
      for (ChangeRecorder paper : papers) {
        paper.awaitWritesAhead();
      }
      for (JobExecution execution : attempts) {
        execution.requireNoPackageTransaction();
      }
      if (attempts.getFirst().outputs().areKept()) {
        journal.expectWrites();
      }
      act(failures);
    } catch (Throwable thrown) {
      failures.clear();
      for (JobExecution execution : attempts) {
        failures.add(execution.explain(thrown));
      }
    }
    List<Runnable> events = new ArrayList<>(attempts.size());
    for (int i = 0; i < attempts.size(); i++) {
      Failure failure = failures.get(i);
      if (i < papers.size()) {
        papers.get(i).conclude(failure);
      }
      events.add(failure == null ? succeed(attempts.get(i)) : attempts.get(i).failed(failure));
    }
    return events;
  }

  private void awaitDebts() throws Failure {
    try {
      for (Future<@Nullable Failure> debt : debts) {
        BatchingWriter.await(debt);
      }
    } catch (Failure e) {
      String why = "nothing was changed, because the refresh could not be recorded: ";
      throw new Failure(why + e.message()).untouched();
    } catch (InterruptedException e) {
      throw FailureMessages.of(e).untouched();
    }
  }

  private void act(List<@Nullable Failure> failures) throws Exception {
    if (attempts.size() == 1) {
      attempts.getFirst().job.change().action().run();
      failures.add(null);
    } else {
      actTogether(attempts.getFirst().job.change().batchMember().orElseThrow(), failures);
    }
  }

  @SuppressWarnings("unchecked") // Members with one key take the same batch.
  private <T> void actTogether(Batch.Member<T> first, List<@Nullable Failure> failures)
      throws Exception {
    List<T> items = new ArrayList<>();
    for (JobExecution execution : attempts) {
      items.add((T) execution.job.change().batchMember().orElseThrow().item());
    }
    Map<T, Failure> failed = first.batch().run(List.copyOf(items));
    for (T item : items) {
      failures.add(failed.get(item));
    }
  }

  private Runnable succeed(JobExecution execution) {
    Step step = execution.job.step();
    if (step instanceof Step.Undo undo) {
      execution.forget(undo.pending().memo());
    } else if (execution.outputs().areKept()) {
      journal.keep(step.id(), execution.outputs().toKeep(execution.job.isReferenced()));
    }
    return execution.acted();
  }
}
