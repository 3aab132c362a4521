package dev.tend.resource.virt;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import java.time.Duration;

/** Asks a guest to shut down, and after the timeout fails or powers it off. */
record GuestShutdown(DomainClient domain, VirtSpec want, Log log) {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

  /** A guest that is still booting misses the request. */
  private static final Duration REPEAT_INTERVAL = Duration.ofSeconds(15);

  void run() throws Failure, InterruptedException {
    try {
      stop();
    } catch (Failure failure) {
      // libvirt refuses to stop a guest that has just stopped.
      if (domain.power() != PowerState.SHUTOFF) {
        throw failure;
      }
    }
  }

  private void stop() throws Failure, InterruptedException {
    boolean forces = want.onShutdownTimeout() == VirtSpec.TimeoutAction.DESTROY;
    if (domain.power() == PowerState.CRASHED || (forces && want.shutdownTimeout() == 0)) {
      domain.destroy();
    } else if (!shutsDownInTime()) {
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

  private boolean shutsDownInTime() throws Failure, InterruptedException {
    // Only a running guest can react to the request.
    PowerState power = domain.power();
    if (power == PowerState.PAUSED) {
      domain.resume();
    } else if (power == PowerState.ASLEEP) {
      domain.wake();
    }
    domain.requestShutdown();
    long start = System.nanoTime();
    long asked = start;
    while (domain.power() != PowerState.SHUTOFF) {
      long now = System.nanoTime();
      if (now - start >= Duration.ofSeconds(want.shutdownTimeout()).toNanos()) {
        return false;
      } else if (now - asked >= REPEAT_INTERVAL.toNanos()) {
        asked = now;
        repeatRequest();
      }
      Thread.sleep(POLL_INTERVAL);
    }
    return true;
  }

  private void repeatRequest() throws InterruptedException {
    try {
      domain.requestShutdown();
    } catch (Failure failure) {
      log.debug(failure.message());
    }
  }
}
