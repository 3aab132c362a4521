package dev.tend.host.deploy;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleException;

/** Runs a plugin's code on a thread that can be left behind. */
final class Leash {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  static final String HANGS =
      "it hangs: it did not activate within " + PATIENCE.toSeconds() + " seconds";

  /** Work that may throw anything, or never end. */
  interface Task {
    void run() throws Exception;
  }

  private Leash() {}

  static void run(String name, Task task) throws Refusal, InterruptedException {
    AtomicReference<@Nullable String> fault = new AtomicReference<>();
    Thread thread =
        Thread.ofPlatform()
            .daemon()
            .name("tend-plugin-" + name)
            .start(() -> fault.set(faultOf(task)));
    try {
      if (!thread.join(PATIENCE)) {
        throw new Refusal(HANGS);
      }
    } finally {
      thread.interrupt();
    }
    String why = fault.get();
    if (why != null) {
      throw new Refusal(why);
    }
  }

  private static @Nullable String faultOf(Task task) {
    try {
      task.run();
      return null;
    } catch (Refusal e) {
      return e.why();
    } catch (Throwable thrown) {
      Throwable cause = thrown instanceof BundleException ? thrown.getCause() : null;
      return "it failed to activate: " + (cause == null ? thrown : cause);
    }
  }
}
