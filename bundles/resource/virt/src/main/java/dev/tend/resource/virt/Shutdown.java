package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.time.Duration;

/** Stops a guest, gracefully if it will. */
record Shutdown(Domain domain, Spec want, Log log) {
  private static final Duration GLANCE = Duration.ofMillis(200);

  /** A guest that is still booting misses the request. */
  private static final Duration REMINDER = Duration.ofSeconds(15);

  void run() throws Failure, InterruptedException {
    try {
      stop();
    } catch (Failure failure) {
      // libvirt refuses to stop a guest that has just stopped.
      if (domain.power() != Power.SHUTOFF) {
        throw failure;
      }
    }
  }

  private void stop() throws Failure, InterruptedException {
    boolean forces = want.onShutdownTimeout() == Spec.Overdue.DESTROY;
    if (domain.power() == Power.CRASHED || (forces && want.shutdownTimeout() == 0)) {
      domain.destroy();
    } else if (!obeys()) {
      String cause = "the guest did not shut down within " + want.shutdownTimeout() + " s";
      if (!forces) {
        throw new Failure(
            cause
                + ", and is left running; shut it down from inside, raise shutdown_timeout, or set"
                + " on_shutdown_timeout: destroy");
      }
      log.warn(cause + ", so it is powered off");
      domain.destroy();
    }
  }

  private boolean obeys() throws Failure, InterruptedException {
    // Only a guest that runs can hear the request.
    Power power = domain.power();
    if (power == Power.PAUSED) {
      domain.resume();
    } else if (power == Power.ASLEEP) {
      domain.wake();
    }
    domain.askToShutDown();
    long start = System.nanoTime();
    long asked = start;
    while (domain.power() != Power.SHUTOFF) {
      long now = System.nanoTime();
      if (now - start >= Duration.ofSeconds(want.shutdownTimeout()).toNanos()) {
        return false;
      } else if (now - asked >= REMINDER.toNanos()) {
        asked = now;
        remind();
      }
      Thread.sleep(GLANCE);
    }
    return true;
  }

  private void remind() throws InterruptedException {
    try {
      domain.askToShutDown();
    } catch (Failure failure) {
      log.debug(failure.message());
    }
  }
}
