package dev.tend.engine.schedule;

import java.util.function.Consumer;

/** Takes events from any thread to the one that may touch the scheduler. */
public interface SchedulerInbox {
  void post(Consumer<Scheduler> event);
}
