package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.kind.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Makes one change, or a batch of them, once the refreshes that it will cause are on disk. */
final class Acting {
  private final List<Attempt> attempts;
  private final List<Future<@Nullable Failure>> debts;
  private final Journal journal;

  Acting(List<Attempt> attempts, List<Future<@Nullable Failure>> debts, Journal journal) {
    this.attempts = attempts;
    this.debts = debts;
    this.journal = journal;
  }

  /** Returns, for each attempt in order, the event that says how it went. */
  List<Runnable> run() {
    List<Runnable> events = new ArrayList<>(attempts.size());
    try {
      awaitDebts();
      if (attempts.getFirst().outputs().areKept()) {
        journal.expectWrites();
      }
      List<@Nullable Failure> failures = act();
      for (int i = 0; i < attempts.size(); i++) {
        Failure failure = failures.get(i);
        events.add(failure == null ? succeed(attempts.get(i)) : attempts.get(i).failed(failure));
      }
    } catch (Throwable thrown) {
      events.clear();
      for (Attempt attempt : attempts) {
        events.add(attempt.failed(thrown));
      }
    }
    return events;
  }

  private void awaitDebts() throws Failure, ExecutionException {
    try {
      for (Future<@Nullable Failure> debt : debts) {
        Failure failure = debt.get();
        if (failure != null) {
          String why = "nothing was changed, because the refresh could not be recorded: ";
          throw new Failure(why + failure.message()).untouched();
        }
      }
    } catch (InterruptedException e) {
      throw Failures.of(e).untouched();
    }
  }

  private List<@Nullable Failure> act() throws Exception {
    List<@Nullable Failure> failures = new ArrayList<>(attempts.size());
    if (attempts.size() == 1) {
      attempts.getFirst().job.change().action().run();
      failures.add(null);
    } else {
      actTogether(attempts.getFirst().job.change().member().orElseThrow(), failures);
    }
    return failures;
  }

  @SuppressWarnings("unchecked") // Members with one key take the same batch.
  private <T> void actTogether(Batch.Member<T> first, List<@Nullable Failure> failures)
      throws Exception {
    List<T> items = new ArrayList<>();
    for (Attempt attempt : attempts) {
      items.add((T) attempt.job.change().member().orElseThrow().item());
    }
    Map<T, Failure> failed = first.batch().run(List.copyOf(items));
    for (T item : items) {
      failures.add(failed.get(item));
    }
  }

  private Runnable succeed(Attempt attempt) {
    if (attempt.outputs().areKept()) {
      journal.keep(attempt.job.step().id(), attempt.outputs().toKeep(attempt.job.isReferenced()));
    }
    return attempt.acted();
  }
}
