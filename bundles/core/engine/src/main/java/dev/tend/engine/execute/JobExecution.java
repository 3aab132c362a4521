package dev.tend.engine.execute;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Past;
import dev.tend.engine.Observer;
import dev.tend.engine.bind.BoundResource;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.ValueTrees;
import dev.tend.engine.compile.PendingUndo;
import dev.tend.engine.compile.Step;
import dev.tend.engine.log.FailureMessages;
import dev.tend.engine.record.SecretPolicy;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.spi.UndoRecord;
import dev.tend.engine.undo.LeftoverNotes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a kind's code for one job. Whatever that code throws fails this job and nothing else. */
public final class JobExecution {
  public final Job job;
  final ProviderPool.Lease providers;
  private final Site site;
  private final Scheduler scheduler;
  private boolean foundChange;
  private volatile JobOutputs outputs = new JobOutputs(List.of(), _ -> false);
  private volatile @Nullable BoundResource<?> lastBound;

  /** Null if the job has to do with no secret. */
  public volatile @Nullable SecretPolicy secretPolicy;

  /**
   * The thread that runs the check, then the one that runs the action. For the scheduler's thread.
   */
  @Nullable Thread thread;

  JobExecution(Job job, Site site, Scheduler scheduler) {
    this.job = job;
    this.site = site;
    providers = site.providers.new Lease();
    this.scheduler = scheduler;
  }

  JobOutputs outputs() {
    return outputs;
  }

  /** Opens the watch, if there is one, and checks. Returns the event that says how it went. */
  Runnable check(@Nullable OpenWatch watch) {
    try {
      Step body = job.step().body();
      if (body instanceof Step.Internal internal) {
        Map<String, Value> given = internal.run();
        forgetIfUndo();
        return () -> scheduler.checked(job, Finding.inOrder(), given);
      } else if (body instanceof Step.Leftover leftover) {
        forgetIfUndo();
        return () -> scheduler.checked(job, Finding.spared(leftover.reason()), Map.of());
      } else if (body instanceof Step.Broken broken) {
        throw new Failure(broken.reason());
      }
      for (Value.Reference reference : job.step().references()) {
        if (!job.inputs().containsKey(reference)) {
          String reason = reference.resource() + " has not produced its " + reference.output();
          return found(Finding.unknown(reason));
        }
      }
      InstalledKind<?> kind = Objects.requireNonNull(job.step().kind());
      BoundResource<?> bound = bind(kind);
      job.redactSecrets(bound.secrets());
      lastBound = bound;
      secretPolicy = SecretPolicy.of(job, site.undoRecords);
      outputs = new JobOutputs(kind.outputs(), name -> kind.mayDeriveFrom(bound.secrets(), name));
      Failure refusal = watch == null ? null : open(watch, bound);
      if (refusal != null) {
        return () ->
            scheduler.watchFailedToOpen(job, FailureMessages.masked(refusal, bound.secrets()));
      }
      JobContext context = new JobContext(job, outputs, providers, site, scheduler);
      Finding finding =
          job.step() instanceof Step.Undo undo
              ? lookBack(undo.pending(), bound, context)
              : look(bound, context);
      return found(yieldToPackages(finding));
    } catch (Throwable thrown) {
      // Unless an earlier change is pending, the scheduler makes a failure of this too.
      return providers.wasRefusedWith(thrown)
          ? found(Finding.unknown(FailureMessages.of(thrown).message()))
          : failed(thrown);
    }
  }

  private void forgetIfUndo() {
    if (job.step() instanceof Step.Undo undo) {
      var _ = done(undo.pending(), Finding.inOrder());
    }
  }

  private Finding yieldToPackages(Finding finding) {
    if (finding instanceof Change change && change.waitsForPackages()) {
      return site.machine.packageLocks().openTransaction().map(Finding::waiting).orElse(finding);
    }
    return finding;
  }

  /** A transaction may have begun since the check, while the ledger was written. */
  void requireNoPackageTransaction() throws Failure {
    if (job.change().waitsForPackages()) {
      try {
        site.machine.packageLocks().requireNoTransaction();
      } catch (Failure open) {
        throw open.untouched();
      }
    }
  }

  /** For the thread that has run the check. */
  boolean foundChange() {
    return foundChange;
  }

  private Runnable found(Finding finding) {
    foundChange = finding instanceof Change;
    SecretPolicy policy = secretPolicy;
    if (policy != null && finding instanceof Change change) {
      job.showDiffs(policy.redact(change.diffs()));
    }
    if (site.plannedChanges != null && !isInOrder(finding) && !job.step().meta().noop()) {
      site.plannedChanges.add(job.step());
    }
    return () -> scheduler.checked(job, finding, outputs.published());
  }

  private static boolean isInOrder(Finding finding) {
    return finding instanceof Finding.InOrder || finding instanceof Finding.Spared;
  }

  private Finding look(BoundResource<?> bound, JobContext context) throws Exception {
    Finding finding;
    do {
      finding = Objects.requireNonNull(bound.check(context), "check returned null");
    } while (context.mustCheckAgain(finding));
    SecretPolicy policy = secretPolicy;
    if (policy != null && finding instanceof Finding.InOrder && !job.isNoop()) {
      policy.markSettled();
    }
    if (job.step().isUndoable() && isInOrder(finding) && !job.isNoop()) {
      site.undoRecords.foundInOrder(job.step(), applied());
    }
    return finding;
  }

  private Finding lookBack(PendingUndo removal, BoundResource<?> bound, Context context)
      throws Exception {
    UndoRecord memo = site.undoRecords.current(removal.memo());
    if (memo == null || memo.trace().isEmpty()) {
      return done(removal, Finding.inOrder());
    }
    Past past = site.undoRecords.pastOf(memo, memo.trace().get());
    Finding finding = Objects.requireNonNull(bound.undo(past, context), "undo returned null");
    Change.Verb verb = finding instanceof Change change ? change.verb() : null;
    if (verb == Change.Verb.UPDATE && site.removalPolicy.purgersOf(memo).isEmpty()) {
      LeftoverNotes.ofRestored(memo, Objects.requireNonNull(job.step().kind()))
          .ifPresent(context.log()::info);
    }
    // A plan must show that a purge takes what this undo leaves. Its ledger is only read.
    if (site.plannedChanges != null
        && verb != Change.Verb.REMOVE
        && !site.removalPolicy.purgersOf(memo).isEmpty()) {
      forget(memo);
    }
    return done(removal, finding);
  }

  /** A folder that is spared for what the graph keeps in it can still go once that has gone. */
  private Finding done(PendingUndo removal, Finding finding) {
    if (isInOrder(finding)
        && !job.isNoop()
        && !(finding instanceof Finding.Spared && removal.enclosesDeclared())) {
      forget(removal.memo());
    }
    return finding;
  }

  /** A purge has passed over the thing for as long as it had a record. */
  void forget(UndoRecord memo) {
    var _ = site.undoRecords.forget(memo);
    for (ResourceId purger : site.removalPolicy.purgersOf(memo)) {
      site.post(() -> scheduler.recheckIfPresent(purger));
    }
  }

  /** The resource as its record holds it. */
  public Declaration applied() {
    Declaration applied = job.step().applied(job.inputs());
    return site.undoRecords.withoutSecrets(job.step(), Objects.requireNonNull(lastBound), applied);
  }

  private BoundResource<?> bind(InstalledKind<?> kind) throws Failure {
    Step step = job.step();
    if (step.references().isEmpty() && step.body() instanceof Step.Bound compiled) {
      return compiled.resource();
    }
    List<Problem> problems = new ArrayList<>();
    Value.Mapping fields = ValueTrees.resolveReferences(step.declared().fields(), job.inputs());
    BoundResource<?> bound = kind.bind(step.declared(), fields, false, problems);
    if (bound == null) {
      throw new Failure(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
    }
    return bound;
  }

  private @Nullable Failure open(OpenWatch watch, BoundResource<?> bound) {
    try {
      watch.open(bound);
      return null;
    } catch (Throwable thrown) {
      return explain(thrown);
    }
  }

  Runnable acted() {
    return () -> scheduler.acted(job, outputs.published());
  }

  Runnable failed(Throwable thrown) {
    Failure failure = explain(thrown);
    return () -> scheduler.failed(job, failure);
  }

  Failure explain(Throwable thrown) {
    if (!(thrown instanceof IOException || thrown instanceof InterruptedException)) {
      String trace = job.secrets().mask(FailureMessages.trace(thrown));
      site.observer.log(Observer.Level.DEBUG, job.step().declared().id().toString(), trace);
    }
    return FailureMessages.of(thrown);
  }
}
