package dev.tend.bench;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How time and memory grow from 10,000 files to 100,000, and that they do not with streams. */
final class ScaleBenchmark {
  private static final long TWO_GIGABYTES = 2_000_000_000L;

  private ScaleBenchmark() {}

  static void measure(Tend tend, Path scratch) throws IOException, InterruptedException {
    Map<String, Double> small = figuresFor(10_000, tend, scratch);
    Map<String, Double> large = figuresFor(100_000, tend, scratch);
    System.out.println("| | 10,000 files | 100,000 files | Times |\n|---|--:|--:|--:|");
    small.forEach((name, value) -> {
      double more = large.getOrDefault(name, Double.NaN);
      System.out.printf("| %s | %.1f | %.1f | %.1f |%n", name, value, more, more / value);
    });
    System.out.println();
    streams(tend, scratch);
  }

  private static Map<String, Double> figuresFor(int size, Tend tend, Path scratch)
      throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory(scratch, "round");
    ManagedFiles tree = ManagedFiles.under(folder, size);
    List<String> apply = tend.apply(tree, folder);
    List<String> run = tend.command("run", folder, tree.graph());
    Map<String, Double> figures = new LinkedHashMap<>();
    figures.put("Create, s", TimedProcess.time(apply, folder) / 1000);
    var _ = tree.verify();
    figures.put("No change, s", TimedProcess.time(apply, folder) / 1000);
    long start = System.nanoTime();
    try (TimedProcess running = new TimedProcess(run, folder)) {
      running.awaitOutput("converged");
      figures.put("`run` until all are watched, s", (System.nanoTime() - start) / 1e9);
      TimingSamples repairs = new TimingSamples();
      for (Path file : tree.files().subList(size - 21, size)) {
        RepairBenchmark.overwriteAndTime(file, repairs);
      }
      figures.put("Repair, ms", repairs.median());
      figures.put("Reload, s", RepairBenchmark.medianReload(folder, tree, 3) / 1000);
      figures.put("Peak memory, MiB", running.peakMebibytes());
    }
    return figures;
  }

  private static void streams(Tend tend, Path folder) throws IOException, InterruptedException {
    try (RandomAccessFile source = new RandomAccessFile(folder.resolve("source").toFile(), "rw")) {
      source.setLength(TWO_GIGABYTES);
    }
    System.out.println("| Work | Peak memory, MiB |\n|---|--:|");
    peak("One small file", "file: [{name: %s/small, content: a}]".formatted(folder), tend, folder);
    String copy = "file: [{name: %s/copy, source: source}]".formatted(folder);
    peak("A `source` of 2 GB", copy, tend, folder);
    if (Files.mismatch(folder.resolve("source"), folder.resolve("copy")) >= 0) {
      throw new IOException("the copy is wrong");
    }
    Files.delete(folder.resolve("copy"));
    peak("`yes` for 10 s", "exec: [{name: yes, cmd: 'yes', timeout: 10}]", tend, folder);
  }

  private static void peak(String name, String resources, Tend tend, Path folder)
      throws IOException, InterruptedException {
    String graph = "{graph: bench, resources: {" + resources + "}}";
    try (TimedProcess running = new TimedProcess(tend.command("run", folder, graph), folder)) {
      running.awaitOutput("converged");
      System.out.printf("| %s | %.0f |%n", name, running.peakMebibytes());
    }
  }
}
