package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Create and no-change: each tool in turn makes a tree, then finds it in order. */
record ApplyBenchmark(ComparedTool tool, TimingSamples create, TimingSamples noChange) {
  private static final int ROUNDS = 5;
  private static final int WIDEST_BAR = 50;

  /** A tool that is this slow is timed only once. */
  private static final double SLOW_MILLIS = 15_000;

  private static final double SLOWISH_MILLIS = 4_000;
  private static final int FEWER_ROUNDS = 3;

  private ApplyBenchmark(ComparedTool tool) {
    this(tool, new TimingSamples(), new TimingSamples());
  }

  static void measure(List<ComparedTool> tools, int size, Path scratch)
      throws IOException, InterruptedException {
    List<ApplyBenchmark> all = tools.stream().map(ApplyBenchmark::new).toList();
    for (int round = 0; round < ROUNDS; round++) {
      for (ApplyBenchmark passes : all) {
        if (round == 0
            || passes.create.median() < (round < FEWER_ROUNDS ? SLOW_MILLIS : SLOWISH_MILLIS)) {
          passes.round(size, Files.createTempDirectory(scratch, "round"));
        }
      }
    }
    System.out.printf(
        "| %,d files | create, s | times Tend's | no-change, s | times Tend's | runs |%n", size);
    System.out.println("|---|--:|--:|--:|--:|--:|");
    ApplyBenchmark first = all.getFirst();
    for (ApplyBenchmark passes : all) {
      System.out.printf(
          "| %s | %s | %s | %d |%n",
          passes.tool.name(),
          cells(passes.create, first.create),
          cells(passes.noChange, first.noChange),
          passes.create.count());
    }
    chart(all);
  }

  private static void chart(List<ApplyBenchmark> all) {
    double longest = all.stream().mapToDouble(ApplyBenchmark::shownTime).max().orElseThrow();
    System.out.println("\nNo change:\n");
    for (ApplyBenchmark passes : all) {
      int width = (int) Math.ceil(WIDEST_BAR * passes.shownTime() / longest);
      System.out.printf(
          "    %-24s %s %.2f s%n",
          passes.tool.name(), "#".repeat(width), passes.shownTime() / 1000);
    }
  }

  private double shownTime() {
    return Math.min(noChange.median(), (double) TimedProcess.LIMIT.toMillis());
  }

  private static String cells(TimingSamples times, TimingSamples base) {
    String over = Double.isInfinite(times.median()) ? "over " : "";
    double millis = Math.min(times.median(), (double) TimedProcess.LIMIT.toMillis());
    return "%s%.2f | %s%.2f".formatted(over, millis / 1000, over, millis / base.median());
  }

  private void round(int size, Path folder) throws IOException, InterruptedException {
    ManagedFiles tree = ManagedFiles.under(folder, size);
    List<String> command = tool.preparation().prepare(tree, folder);
    double millis = timeOnAQuietDisk(command, folder);
    create.add(millis);
    if (Double.isInfinite(millis)) {
      tree.fill();
    }
    List<String> versions = tree.verify();
    noChange.add(timeOnAQuietDisk(command, folder));
    if (!tree.verify().equals(versions)) {
      throw new IOException(tool.name() + " rewrote a file that was in order");
    }
  }

  /** One tool must not pay for what another left unwritten. */
  private static double timeOnAQuietDisk(List<String> command, Path folder)
      throws IOException, InterruptedException {
    var _ = TimedProcess.time(List.of("sync", "-f", folder.toString()), folder);
    return TimedProcess.time(command, folder);
  }
}
