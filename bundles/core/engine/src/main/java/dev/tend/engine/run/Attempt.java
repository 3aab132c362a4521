package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Observer;
import dev.tend.engine.bind.Bound;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.Values;
import dev.tend.engine.compile.Step;
import dev.tend.engine.schedule.Job;
import dev.tend.engine.schedule.Scheduler;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs a kind's code for one job. Whatever that code throws fails this job and nothing else. */
final class Attempt {
  final Job job;
  private final Site site;
  private final Scheduler scheduler;
  private volatile Outputs outputs = new Outputs(List.of(), false);

  /**
   * The thread that runs the check, then the one that runs the action. For the scheduler's thread.
   */
  @Nullable Thread thread;

  Attempt(Job job, Site site, Scheduler scheduler) {
    this.job = job;
    this.site = site;
    this.scheduler = scheduler;
  }

  Outputs outputs() {
    return outputs;
  }

  /** Opens the watch, if there is one, and checks. Returns the event that says how it went. */
  Runnable check(@Nullable OpenWatch watch) {
    try {
      String defect = job.step().defect();
      if (defect != null) {
        throw new Failure(defect);
      }
      for (Value.Reference reference : job.step().references()) {
        if (!job.inputs().containsKey(reference)) {
          String reason = reference.resource() + " has not produced its " + reference.output();
          return () -> scheduler.checked(job, Finding.unknown(reason), Map.of());
        }
      }
      InstalledKind<?> kind = Objects.requireNonNull(job.step().kind());
      Bound<?> bound = bind(kind);
      job.conceal(bound.secrets());
      outputs = new Outputs(kind.outputs(), bound.secrets().any());
      Failure refusal = watch == null ? null : open(watch, bound);
      if (refusal != null) {
        return () -> scheduler.unwatchable(job, Failures.masked(refusal, bound.secrets()));
      }
      Finding finding = bound.check(new JobContext(job, outputs, site, scheduler));
      Objects.requireNonNull(finding, "check returned null");
      return () -> scheduler.checked(job, finding, outputs.published());
    } catch (Throwable thrown) {
      return failed(thrown);
    }
  }

  private Bound<?> bind(InstalledKind<?> kind) throws Failure {
    Step step = job.step();
    if (step.references().isEmpty()) {
      return Objects.requireNonNull(step.bound());
    }
    List<Problem> problems = new ArrayList<>();
    Value.Mapping fields = Values.fill(step.declared().fields(), job.inputs());
    Bound<?> bound = kind.bind(step.declared(), fields, false, problems);
    if (bound == null) {
      throw new Failure(problems.stream().map(Problem::toString).collect(Collectors.joining("; ")));
    }
    return bound;
  }

  private @Nullable Failure open(OpenWatch watch, Bound<?> bound) {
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

  private Failure explain(Throwable thrown) {
    if (!(thrown instanceof IOException || thrown instanceof InterruptedException)) {
      String trace = job.secrets().mask(Failures.trace(thrown));
      site.observer.log(Observer.Level.DEBUG, job.step().id().toString(), trace);
    }
    return Failures.of(thrown);
  }
}
