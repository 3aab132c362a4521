package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.kind.Batch;
import dev.tend.engine.compile.Removal;
import dev.tend.engine.compile.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes one change, or a batch of them, once all that must be recorded first is on disk. */
final class Acting {
  private final List<Attempt> attempts;
  private final List<Future<@Nullable Failure>> debts;
  private final Journal journal;
  private final Books books;

  Acting(
      List<Attempt> attempts, List<Future<@Nullable Failure>> debts, Journal journal, Books books) {
    this.attempts = attempts;
    this.debts = debts;
    this.journal = journal;
    this.books = books;
  }

  /** Returns, for each attempt in order, the event that says how it went. */
  List<Runnable> run() {
    List<Paperwork> papers = new ArrayList<>(attempts.size());
    List<@Nullable Failure> failures = new ArrayList<>(attempts.size());
    try {
      BatchBackups backups = new BatchBackups(attempts);
      for (Attempt attempt : attempts) {
        papers.add(new Paperwork(attempt, backups.sharedBy(attempt.job.change()), books, journal));
      }
      awaitDebts();
      for (Paperwork paper : papers) {
        paper.awaitWritesAhead();
      }
      for (Attempt attempt : attempts) {
        attempt.requireNoPackageTransaction();
      }
      if (attempts.getFirst().outputs().areKept()) {
        journal.expectWrites();
      }
      act(failures);
    } catch (Throwable thrown) {
      failures.clear();
      for (Attempt attempt : attempts) {
        failures.add(attempt.explain(thrown));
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
        Scribe.await(debt);
      }
    } catch (Failure e) {
      String why = "nothing was changed, because the refresh could not be recorded: ";
      throw new Failure(why + e.message()).untouched();
    } catch (InterruptedException e) {
      throw Failures.of(e).untouched();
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
    for (Attempt attempt : attempts) {
      items.add((T) attempt.job.change().batchMember().orElseThrow().item());
    }
    Map<T, Failure> failed = first.batch().run(List.copyOf(items));
    for (T item : items) {
      failures.add(failed.get(item));
    }
  }

  private Runnable succeed(Attempt attempt) {
    Step step = attempt.job.step();
    Removal removal = step.removal();
    if (removal != null) {
      attempt.forget(removal.memo());
    } else if (attempt.outputs().areKept()) {
      journal.keep(step.id(), attempt.outputs().toKeep(attempt.job.isReferenced()));
    }
    return attempt.acted();
  }
}
