package dev.tend.resource.hostname;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;

/** Notices sethostname(2), of which neither D-Bus nor inotify tells. */
final class KernelName {
  private static final Path FILE = Path.of("/proc/sys/kernel/hostname");
  private static final Duration PERIOD = Duration.ofSeconds(1);

  private KernelName() {}

  static Subscription watch(Signal signal) throws IOException {
    byte[] first = Files.readAllBytes(FILE);
    return Thread.ofVirtual().name("kernel-hostname").start(() -> follow(first, signal))::interrupt;
  }

  private static void follow(byte[] first, Signal signal) {
    byte[] last = first;
    try {
      while (true) {
        Thread.sleep(PERIOD);
        byte[] now = Files.readAllBytes(FILE);
        if (!Arrays.equals(last, now)) {
          last = now;
          signal.changed();
        }
      }
    } catch (InterruptedException _) {
      // The watch has been closed.
    } catch (IOException e) {
      signal.failed(new Failure("cannot read " + FILE + ": " + e.getMessage()));
    }
  }
}
