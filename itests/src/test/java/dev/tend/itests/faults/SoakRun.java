package dev.tend.itests.faults;

import static dev.tend.itests.harness.Polling.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.itests.deploy.ProcessResources;
import dev.tend.itests.harness.TendProcess;
import dev.tend.itests.harness.TestSite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Drift, reloads and redeploys without end. Its name keeps it out of {@code ./test}. */
@Execution(ExecutionMode.SAME_THREAD)
class SoakRun {
  /** The heap may grow by this much after the first tenth, as caches fill. */
  private static final long SLACK_KIB = 2048;

  @AutoClose private final FaultTarget target = new FaultTarget();
  private int cycles;
  private long residentAtStart;

  @Test
  void holdsNoMoreAtTheEndThanOnceItWasWarm() throws IOException {
    Duration tenth = Duration.ofMinutes(Integer.getInteger("tend.minutes", 20)).dividedBy(10);
    target.setUp().awaitRecovery();
    residentAtStart = residentMebibytes(target.tend());
    System.out.println(
        "| Cycles | Resident, MiB | Live heap, KiB | Threads | Descriptors |\n|--:|--:|--:|--:|--:|");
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

  @Test
  void reloadsAndRepairsOfALargeGraphLeaveNoGarbageResident() throws IOException {
    try (TestSite site = new TestSite()) {
      site.shell("mkdir tree");
      saveLargeGraph(site, 0);
      site.apply().succeeded();
      TendProcess tend = site.run();
      long start = residentMebibytes(tend);
      long peak = start;
      for (int edition = 1; edition <= 90; edition++) {
        saveLargeGraph(site, edition);
        site.awaitContent("edition", String.valueOf(edition));
        peak = Math.max(peak, residentMebibytes(tend));
      }
      for (int round = 0; round < 8; round++) {
        site.shell("for file in tree/*; do echo spoiled > $file; done");
        site.awaitShell("cat tree/* | tr -d x", "");
        peak = Math.max(peak, residentMebibytes(tend));
      }
      assertThat(peak).as("peak MiB, from %d", start).isLessThanOrEqualTo(2 * start);
      await()
          .untilAsserted(() ->
              assertThat(residentMebibytes(tend))
                  .as("MiB at rest, from %d", start)
                  .isLessThanOrEqualTo(start + start / 3));
      System.out.printf(
          "90 reloads and 40,000 repairs of 5,000 files: %d MiB at the start, at most %d, then %d.%n",
          start, peak, residentMebibytes(tend));
    }
  }

  private static void saveLargeGraph(TestSite site, int edition) throws IOException {
    site.resources(
        IntStream.range(0, 5000)
            .mapToObj("- {name: $DIR/tree/%d, content: x}\n"::formatted)
            .collect(joining("", "file:\n- {name: $DIR/edition, content: " + edition + "}\n", "")));
  }

  private static long residentMebibytes(TendProcess tend) throws IOException {
    String status = Files.readString(Path.of("/proc/" + tend.pid() + "/status"));
    return Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) >> 10;
  }

  private Map<String, Long> churn(Duration time) throws IOException {
    for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); cycles++) {
      for (int file = 0; file < 10; file++) {
        target.overwriteAndAwaitRepair(10 * cycles + file);
      }
      target.edit();
      target.redeploy();
      target.awaitRecovery();
    }
    // Counting what it holds forces a collection, so this is read first.
    long resident = residentMebibytes(target.tend());
    assertThat(resident).as("resident MiB").isLessThanOrEqualTo(2 * residentAtStart);
    Map<String, Long> held = new TreeMap<>(ProcessResources.of(target.tend(), target.site));
    held.put("heap", ProcessResources.liveBytes(target.tend(), target.site) >> 10);
    System.out.printf(
        "| %d | %d | %d | %d | %d |%n",
        cycles, resident, held.get("heap"), held.get("threads"), held.get("descriptors"));
    return held;
  }
}
