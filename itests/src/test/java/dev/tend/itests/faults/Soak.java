package dev.tend.itests.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.deploy.Holdings;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Drift, reloads and redeploys without end. Its name keeps it out of {@code ./test}. */
class Soak {
  /** The heap may grow by this much after the first tenth, as caches fill. */
  private static final long SLACK_KIB = 2048;

  @AutoClose private final Patient patient = new Patient();
  private int cycles;

  @Test
  void holdsNoMoreAtTheEndThanOnceItWasWarm() throws IOException {
    Duration tenth = Duration.ofMinutes(Integer.getInteger("tend.minutes", 20)).dividedBy(10);
    patient.admit().awaitRecovery();
    System.out.println("| Cycles | Live heap, KiB | Threads | Descriptors |\n|--:|--:|--:|--:|");
    Map<String, Long> warm = churn(tenth);
    Map<String, Long> last = warm;
    for (int i = 1; i < 10; i++) {
      last = churn(tenth);
    }
    last.forEach((what, count) ->
        assertThat(count)
            .as(what)
            .isLessThanOrEqualTo(warm.get(what) + (what.equals("heap") ? SLACK_KIB : 2)));
  }

  private Map<String, Long> churn(Duration time) throws IOException {
    for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); cycles++) {
      for (int file = 0; file < 10; file++) {
        patient.spoilAndAwaitRepair(10 * cycles + file);
      }
      patient.edit();
      patient.redeploy();
      patient.awaitRecovery();
    }
    Map<String, Long> held = new TreeMap<>(Holdings.of(patient.tend(), patient.site));
    held.put("heap", Holdings.liveBytes(patient.tend(), patient.site) >> 10);
    System.out.printf(
        "| %d | %d | %d | %d |%n",
        cycles, held.get("heap"), held.get("threads"), held.get("descriptors"));
    return held;
  }
}
