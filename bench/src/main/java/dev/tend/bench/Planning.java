package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** {@code plan} beside {@code apply}, on files that are all in order. */
final class Planning {
  private static final int FILES = 10_000;
  private static final int ROUNDS = 7;

  private Planning() {}

  static void measure(Path program, Path scratch) throws IOException, InterruptedException {
    System.out.printf("| %,d unchanged files | apply, s | plan, s | times apply's |%n", FILES);
    System.out.println("|---|--:|--:|--:|");
    for (String setting : new String[] {"", "on_remove: undo\n"}) {
      Path folder = Files.createTempDirectory(scratch, "round");
      Tree tree = new Tree(Files.createDirectory(folder.resolve("tree")), FILES);
      Path graph = Files.writeString(folder.resolve("graph.yaml"), setting + Tool.Tend.graph(tree));
      Tool.Tend tend = new Tool.Tend(program);
      var _ = Program.time(tend.command("apply", graph), folder);
      var _ = tree.verify();
      Samples apply = new Samples();
      Samples plan = new Samples();
      for (int round = 0; round < ROUNDS; round++) {
        apply.add(Program.time(tend.command("apply", graph), folder));
        plan.add(Program.time(tend.command("plan", graph), folder));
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
