package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Twenty independent commands that each sleep for a second, beside one that does. */
final class ParallelExecBenchmark {
  private static final int ROUNDS = 5;

  private ParallelExecBenchmark() {}

  static void measure(Path tend, Path folder) throws IOException, InterruptedException {
    System.out.println("| Commands that sleep for 1 s | s |\n|--:|--:|");
    for (int count : List.of(1, 20)) {
      String text =
          IntStream.range(0, count)
              .mapToObj("  - {name: e%d, cmd: sleep 1}\n"::formatted)
              .collect(Collectors.joining("", "graph: bench\nresources:\n  exec:\n", ""));
      List<String> command =
          new ComparedTool.Tend(tend)
              .command("apply", Files.writeString(folder.resolve("graph.yaml"), text));
      TimingSamples times = new TimingSamples();
      for (int round = 0; round < ROUNDS; round++) {
        times.add(TimedProcess.time(command, folder));
      }
      System.out.printf("| %d | %.2f |%n", count, times.median() / 1000);
    }
  }
}
