package dev.tend.bench;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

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
final class Live {
  private static final int FILES = 1000;
  private static final int REPAIRS = 200;
  private static final int RELOADS = 15;
  private static final Duration PAUSE = Duration.ofMillis(50);
  private static final Duration REST = Duration.ofSeconds(10);

  private Live() {}

  static void measure(Path tend, Path floor, Path scratch)
      throws IOException, InterruptedException {
    Tree ours = new Tree(Files.createDirectory(scratch.resolve("tend")), FILES);
    Tree theirs = new Tree(Files.createDirectory(scratch.resolve("floor")), FILES);
    theirs.fill();
    Path graph = Files.writeString(scratch.resolve("graph.yaml"), Tool.Tend.graph(ours));
    List<String> loop =
        List.of(floor.toString(), theirs.folders().getFirst().toString(), Tree.LINE + "\n");
    try (Program running = new Program(new Tool.Tend(tend).command("run", graph), ours.root());
        Program least = new Program(loop, theirs.root())) {
      running.awaitOutput("converged");
      least.awaitOutput("watching");
      repairs(ours, theirs);
      idle(running);
      reloads(graph, ours);
    }
  }

  private static void repairs(Tree ours, Tree theirs) throws IOException, InterruptedException {
    Samples tend = new Samples();
    Samples floor = new Samples();
    for (int i = 0; i < REPAIRS; i++) {
      spoil(ours.files().get(i % 100), tend);
      spoil(theirs.files().get(i % 100), floor);
    }
    var _ = ours.verify();
    System.out.println("| Repair | median, ms | p99, ms |\n|---|--:|--:|");
    System.out.printf("| Tend | %.2f | %.2f |%n", tend.median(), tend.percentile(99));
    System.out.printf(
        "| minimal inotify loop | %.2f | %.2f |%n%n", floor.median(), floor.percentile(99));
  }

  private static void spoil(Path file, Samples times) throws IOException, InterruptedException {
    timeUntil(file, Tree.LINE + "\n", file, "spoiled\n", times);
    Thread.sleep(PAUSE);
  }

  private static void idle(Program tend) throws IOException, InterruptedException {
    Thread.sleep(REST);
    double before = tend.cpuMillis();
    Thread.sleep(REST);
    System.out.printf(
        "Idle: %.0f MiB resident, %.1f ms of CPU in %d s.%n",
        tend.residentMebibytes(), tend.cpuMillis() - before, REST.toSeconds());
  }

  private static void reloads(Path graph, Tree tree) throws IOException, InterruptedException {
    Samples times = new Samples();
    for (int i = 0; i < RELOADS; i++) {
      String edited = Tool.Tend.graph(tree).replaceFirst(Tree.LINE, "edit " + i);
      timeUntil(tree.files().getFirst(), "edit " + i + "\n", graph, edited, times);
      Thread.sleep(PAUSE.multipliedBy(10));
    }
    System.out.printf("Reload: %.0f ms at the median.%n", times.median());
  }

  /** Writes one file, and times until a rename gives the other its wanted content. */
  static void timeUntil(Path awaited, String wanted, Path written, String content, Samples times)
      throws IOException, InterruptedException {
    try (WatchService renames = FileSystems.getDefault().newWatchService()) {
      Objects.requireNonNull(awaited.getParent()).register(renames, ENTRY_CREATE);
      long start = System.nanoTime();
      Files.writeString(written, content);
      do {
        WatchKey key = renames.poll(Program.LIMIT.toSeconds(), TimeUnit.SECONDS);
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
