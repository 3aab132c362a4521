package dev.tend.service.remote.child;

import dev.tend.api.Failure;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Status;
import dev.tend.engine.inner.InnerControl;
import dev.tend.host.Deployer;
import dev.tend.service.remote.wire.Frame;
import dev.tend.service.remote.wire.Wire;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Tells the initiator how the run stands: when that changes, and when it asks. */
final class StatusReporter {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  private final Wire wire;
  private final Deployer deployer;
  private final CompletableFuture<InnerControl> control = new CompletableFuture<>();
  private @Nullable Frame lastSent;

  StatusReporter(Wire wire, Deployer deployer) {
    this.wire = wire;
    this.deployer = deployer;
  }

  /** What is done on a thread of its own, until the run ends. */
  private interface Task {
    void run(InnerControl control) throws Failure, InterruptedException;
  }

  private void spawn(Task task) {
    Thread.startVirtualThread(() -> {
      try {
        task.run(control.join());
      } catch (Failure | InterruptedException _) {
        // The run has ended, which the initiator hears of.
      }
    });
  }

  void attach(InnerControl attached) {
    control.complete(attached);
    spawn(run -> {
      while (true) {
        Thread.sleep(POLL_INTERVAL);
        sendIfChanged(run);
      }
    });
  }

  void answer(long question, boolean afresh) {
    spawn(run -> {
      if (afresh) {
        var _ = run.status();
        deployer.catchUp();
        var _ = run.awaitConverged();
      }
      Duration quiet = run.awaitQuiet();
      sendIfChanged(run);
      wire.send(Frame.of(Frame.Sort.QUIET, question, quiet.toNanos()));
    });
  }

  private synchronized void sendIfChanged(InnerControl run) throws Failure, InterruptedException {
    Status status = run.status();
    String trouble =
        status
            .error()
            .or(() -> status.world().error())
            .or(() -> status.world().skippedExports())
            .map(why -> "; " + why.lines().findFirst().orElse(""))
            .orElse("");
    Frame standing =
        Frame.of(
            Frame.Sort.STANDING,
            status.converged(),
            status.succeeded(),
            status.drifted(),
            OutcomeCounts.of(status) + trouble);
    if (!standing.equals(lastSent)) {
      lastSent = standing;
      wire.send(standing);
    }
  }
}
