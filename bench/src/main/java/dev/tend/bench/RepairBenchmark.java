package dev.tend.bench;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Repair, idle and reload: a running Tend with 1,000 files, beside a minimal inotify loop. */
final class RepairBenchmark {
  private static final int FILES = 1000;
  private static final int REPAIRS = 200;
  private static final int RELOADS = 15;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final Duration REST = Duration.ofSeconds(10);

  private RepairBenchmark() {}

  static void measure(Tend tend, Path floor, Path scratch)
      throws IOException, InterruptedException {
    ManagedFiles ours = new ManagedFiles(Files.createDirectory(scratch.resolve("tend")), FILES);
    ManagedFiles theirs = new ManagedFiles(Files.createDirectory(scratch.resolve("floor")), FILES);
    theirs.fill();
    List<String> run = tend.command("run", scratch, ours.graph());
    List<String> loop =
        List.of(floor.toString(), theirs.folders().getFirst().toString(), ManagedFiles.LINE + "\n");
    try (TimedProcess running = new TimedProcess(run, ours.root());
        TimedProcess least = new TimedProcess(loop, theirs.root())) {
      running.awaitOutput("converged");
      least.awaitOutput("watching");
      repairs(ours, theirs);
      idle(running);
      System.out.printf("Reload: %.0f ms at the median.%n", medianReload(scratch, ours, RELOADS));
    }
  }

  private static void repairs(ManagedFiles ours, ManagedFiles theirs)
      throws IOException, InterruptedException {
    TimingSamples tend = new TimingSamples();
    TimingSamples floor = new TimingSamples();
    for (int i = 0; i < REPAIRS; i++) {
      overwriteAndTime(ours.files().get(i % 100), tend);
      overwriteAndTime(theirs.files().get(i % 100), floor);
    }
    var _ = ours.verify();
    System.out.println("| Repair | median, ms | p99, ms |\n|---|--:|--:|");
    System.out.printf("| Tend | %.2f | %.2f |%n", tend.median(), tend.percentile(99));
    System.out.printf(
        "| minimal inotify loop | %.2f | %.2f |%n%n", floor.median(), floor.percentile(99));
  }

  static void overwriteAndTime(Path file, TimingSamples times)
      throws IOException, InterruptedException {
    timeUntil(file, ManagedFiles.LINE + "\n", file, "spoiled\n", times);
    Thread.sleep(PAUSE);
  }

  private static void idle(TimedProcess tend) throws IOException, InterruptedException {
    Thread.sleep(REST);
    double before = tend.cpuMillis();
    Thread.sleep(REST);
    System.out.printf(
        "Idle: %.0f MiB resident, %.1f ms of CPU in %d s.%n",
        tend.residentMebibytes(), tend.cpuMillis() - before, REST.toSeconds());
  }

  static double medianReload(Path folder, ManagedFiles tree, int count)
      throws IOException, InterruptedException {
    Path graph = folder.resolve("graph.yaml");
    TimingSamples times = new TimingSamples();
    for (int i = 0; i < count; i++) {
      String edited = tree.graph().replaceFirst(ManagedFiles.LINE, "edit " + i);
      timeUntil(tree.files().getFirst(), "edit " + i + "\n", graph, edited, times);
      Thread.sleep(PAUSE.multipliedBy(10));
    }
    return times.median();
  }

  /** Writes one file, and times until a rename gives the other its wanted content. */
  static void timeUntil(
      Path awaited, String wanted, Path written, String content, TimingSamples times)
      throws IOException, InterruptedException {
    try (WatchService renames = FileSystems.getDefault().newWatchService()) {
      Objects.requireNonNull(awaited.getParent()).register(renames, ENTRY_CREATE);
      long start = System.nanoTime();
      Files.writeString(written, content);
      do {
        WatchKey key = renames.poll(TimedProcess.LIMIT.toSeconds(), TimeUnit.SECONDS);
        if (key == null) {
          throw new IOException(awaited + " never came right");
        }
        key.pollEvents();
        key.reset();
      } while (!Files.readString(awaited).equals(wanted));
      times.addSince(start);
    }
  }
}
