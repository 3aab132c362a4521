package dev.tend.host.deploy;

import dev.tend.api.Log;
import dev.tend.api.Subscription;

/** Logs what ends a thread that a plugin has started. The JVM would print a stack trace. */
final class UncaughtExceptionLogger implements Thread.UncaughtExceptionHandler, Subscription {
  private final Log log;

  UncaughtExceptionLogger(Log log) {
    this.log = log;
    Thread.setDefaultUncaughtExceptionHandler(this);
  }

  @Override
  public void uncaughtException(Thread thread, Throwable fault) {
    // The message is left out: the thread's resource is unknown, so secrets cannot be redacted.
    log.warn(
        "the thread \"%s\" died of %s; --verbose shows where"
            .formatted(thread.getName(), fault.getClass().getName()));
    for (StackTraceElement frame : fault.getStackTrace()) {
      log.debug("  |   at " + frame);
    }
  }

  @Override
  public void close() {
    if (equals(Thread.getDefaultUncaughtExceptionHandler())) {
      Thread.setDefaultUncaughtExceptionHandler(null);
    }
  }
}
