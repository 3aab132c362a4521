package dev.tend.engine.schedule;

import dev.tend.api.Failure;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;

/** Ends jobs that take too long: first by interrupting them, then by abandoning them. */
final class JobDeadlines {
  /** For an action whose kind has been replaced or deleted. */
  private static final long SECONDS_TO_FINISH = 30;

  private static final long SECONDS_TO_OBEY = 10;

  private final SchedulerState state;
  private final BiConsumer<Job, Failure> fail;

  JobDeadlines(SchedulerState state, BiConsumer<Job, Failure> fail) {
    this.state = state;
    this.fail = fail;
  }

  void started(Job job) {
    long timeout = job.step().meta().timeout();
    if (timeout > 0) {
      after(job, TimeUnit.MILLISECONDS.toNanos(timeout), () -> timeOut(job));
    }
  }

  private void timeOut(Job job) {
    job.timedOut = true;
    if (job.phase == Job.Phase.BATCHED) {
      fail.accept(job, new Failure("timed out"));
    } else {
      cancel(job);
    }
  }

  /** The code that the job runs no longer serves its kind. */
  void retire(Job job) {
    if (!job.retired) {
      job.retired = true;
      after(job, TimeUnit.SECONDS.toNanos(SECONDS_TO_FINISH), () -> cancel(job));
    }
  }

  void cancel(Job job) {
    state.commands.cancel(job);
    after(job, TimeUnit.SECONDS.toNanos(SECONDS_TO_OBEY), () -> abandon(job));
  }

  private void abandon(Job job) {
    job.abandoned = true;

    fail.accept(job, new Failure(Job.HANGS));
  }

  private void after(Job job, long nanos, Runnable task) {
    job.deadlines.add(state.timers.at(TimerQueue.plus(state.now(), nanos), task));
  }

  void ended(Job job) {
    for (TimerQueue.Timer deadline : job.deadlines) {
      state.timers.cancel(deadline);
    }
  }
}
