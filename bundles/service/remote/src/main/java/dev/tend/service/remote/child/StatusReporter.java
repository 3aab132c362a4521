package dev.tend.service.remote.child;

import dev.tend.api.Failure;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.engine.Status;
import dev.tend.engine.internal.InternalControl;
import dev.tend.host.PluginDeployer;
import dev.tend.service.remote.protocol.Message;
import dev.tend.service.remote.protocol.MessageChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Sends the run's status to the initiator whenever it changes, and answers its questions. */
final class StatusReporter {
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(1);

  private final MessageChannel channel;
  private final PluginDeployer deployer;
  private final CompletableFuture<InternalControl> control = new CompletableFuture<>();
  private @Nullable Message lastSent;

  StatusReporter(MessageChannel channel, PluginDeployer deployer) {
    this.channel = channel;
    this.deployer = deployer;
  }

  /** Work that starts on a virtual thread once the run exists. */
  private interface Task {
    void run(InternalControl control) throws Failure, InterruptedException;
  }

  private void spawn(Task task) {
    Thread.startVirtualThread(() -> {
      try {
        task.run(control.join());
      } catch (Failure | InterruptedException _) {
        // The run has ended, and the initiator gets its exit status.
      }
    });
  }

  void attach(InternalControl attached) {
    control.complete(attached);
    spawn(run -> {
      while (true) {
        Thread.sleep(POLL_INTERVAL);
        sendIfChanged(run);
      }
    });
  }

  void answer(long question, boolean reload) {
    spawn(run -> {
      if (reload) {
        var _ = run.status();
        deployer.catchUp();
        var _ = run.awaitConverged();
      }
      Duration quiet = run.awaitQuiet();
      sendIfChanged(run);
      channel.send(Message.of(Message.Type.QUIET, question, quiet.toNanos()));
    });
  }

  private synchronized void sendIfChanged(InternalControl run)
      throws Failure, InterruptedException {
    Message current = describe(run.status());
    if (!current.equals(lastSent)) {
      lastSent = current;
      channel.send(current);
    }
  }

  static Message describe(Status status) {
    Status.WorldState world = status.world();
    String error =
        status
            .error()
            .or(world::error)
            .or(world::skippedExports)
            .or(world::problem)
            .map(why -> "; " + why.lines().findFirst().orElse(""))
            .orElse("");
    return Message.of(
        Message.Type.STATUS,
        status.converged(),
        status.succeeded() && world.problem().isEmpty(),
        status.drifted(),
        OutcomeCounts.of(status) + error);
  }
}
