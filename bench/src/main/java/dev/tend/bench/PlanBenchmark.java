package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code plan} beside {@code apply}, on files that are all in order. */
final class PlanBenchmark {
  private static final int FILES = 10_000;
  private static final int ROUNDS = 7;

  private PlanBenchmark() {}

  static void measure(Path program, Path scratch) throws IOException, InterruptedException {
    System.out.printf("| %,d unchanged files | apply, s | plan, s | times apply's |%n", FILES);
    System.out.println("|---|--:|--:|--:|");
    for (String setting : new String[] {"", "on_remove: undo\n"}) {
      Path folder = Files.createTempDirectory(scratch, "round");
      ManagedFiles tree = new ManagedFiles(Files.createDirectory(folder.resolve("tree")), FILES);
      Path graph =
          Files.writeString(folder.resolve("graph.yaml"), setting + ComparedTool.Tend.graph(tree));
      ComparedTool.Tend tend = new ComparedTool.Tend(program);
      var _ = TimedProcess.time(tend.command("apply", graph), folder);
      var _ = tree.verify();
      TimingSamples apply = new TimingSamples();
      TimingSamples plan = new TimingSamples();
      for (int round = 0; round < ROUNDS; round++) {
        apply.add(TimedProcess.time(tend.command("apply", graph), folder));
        plan.add(TimedProcess.time(tend.command("plan", graph), folder));
      }
      System.out.printf(
          "| %s | %.2f | %.2f | %.2f |%n",
          setting.isEmpty() ? "by default" : "`" + setting.strip() + "`",
          apply.median() / 1000,
          plan.median() / 1000,
          plan.median() / apply.median());
    }
  }
}
