package dev.tend.itests.harness;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.pollinterval.PollInterval;

/** Waits for conditions, with a timeout that suits a busy machine. */
public final class Polling {
  static final Duration TIMEOUT = Duration.ofSeconds(60);

  private Polling() {}

  public static ConditionFactory await() {
    return Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(new AdaptiveInterval())
        .atMost(TIMEOUT);
  }

  /** Pauses for longer than the last poll took, since some polls start a process or even a JVM. */
  private static final class AdaptiveInterval implements PollInterval {
    private long asked = System.nanoTime();

    @Override
    public Duration next(int looks, Duration lastPause) {
      long now = System.nanoTime();
      long cost = Duration.ofNanos(now - asked).minus(lastPause).toMillis();
      asked = now;
      return Duration.ofMillis(Math.clamp(2 * cost + looks, 15, 1000));
    }
  }

  /** Waits until the process has ended. */
  public static void awaitEnd(long pid) {
    await().untilAsserted(() -> assertThat(isRunning(pid)).as("process %d runs", pid).isFalse());
  }

  /** A zombie does not count: in a container, nothing may be there to collect it. */
  public static boolean isRunning(long pid) {
    try {
      return !Files.readString(Path.of("/proc/" + pid + "/status"), ISO_8859_1)
          .contains("(zombie)");
    } catch (IOException gone) {
      return false;
    }
  }
}
