package dev.tend.engine.execute;

import java.util.concurrent.Executor;

/** The one thread that may touch the scheduler, and its clock. */
public interface SchedulerThread extends Executor {
  /** Nanoseconds since the run began. */
  long now();
}
