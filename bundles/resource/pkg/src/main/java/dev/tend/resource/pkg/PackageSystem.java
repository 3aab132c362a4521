package dev.tend.resource.pkg;

import dev.tend.api.Log;
import dev.tend.api.kind.Cause;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;

/** A tool, at which Tend's resources take turns with each other and with other processes. */
final class PackageSystem {
  private static final Duration UPDATE_PAUSE = Duration.ofMinutes(1);

  private final Family family;
  private final PackageTool tool;
  private final ReentrantLock turn = new ReentrantLock(true);

  /** When each package last failed in spite of a new index. Guarded by {@link #turn}. */
  private final Map<String, Long> failedAt = new HashMap<>();

  PackageSystem(Family family, PackageTool tool) {
    this.family = family;
    this.tool = tool;
  }

  Family family() {
    return family;
  }

  PackageTool tool() {
    return tool;
  }

  /** Does the work once no transaction is under way, and keeps Tend's others from starting. */
  <T> T atRest(Log log, Work<T> work) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      Locks.awaitFree(tool.locks(), log);
      return work.run();
    } finally {
      turn.unlock();
    }
  }

  void noteThatUpdateDidNotHelp(Request request) {
    failedAt.put(request.name(), System.nanoTime());
  }

  /** An update wakes packages, so one that fails could otherwise cause updates without end. */
  boolean deservesUpdate(Request request) {
    Long failed = failedAt.get(request.name());
    return request.context().cause() != Cause.EVENT
        || failed == null
        || System.nanoTime() - failed > UPDATE_PAUSE.toNanos();
  }
}
