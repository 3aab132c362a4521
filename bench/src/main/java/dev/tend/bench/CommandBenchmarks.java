package dev.tend.bench;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The workloads that time one command of Tend against another. */
final class CommandBenchmarks {
  private static final int PLANNED_FILES = 10_000;

  private CommandBenchmarks() {}

  /** The bare JVM's program. */
  public static void main(String[] arguments) {}

  /** What starting costs, in starts of a bare JVM. */
  static void startUp(Tend tend, Path folder) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    ManagedFiles tree = new ManagedFiles(folder, 1);
    tree.fill();
    Map<String, List<String>> commands = new LinkedHashMap<>();
    commands.put(
        "a bare JVM",
        List.of(
            java, "-cp", System.getProperty("java.class.path"), CommandBenchmarks.class.getName()));
    commands.put("`tend --version`", List.of(tend.program().toString(), "--version"));
    commands.put("`tend apply`, one file in order", tend.apply(tree, folder));
    Map<String, TimingSamples> times = new LinkedHashMap<>();
    for (int round = 0; round < 15; round++) {
      for (Map.Entry<String, List<String>> command : commands.entrySet()) {
        times
            .computeIfAbsent(command.getKey(), _ -> new TimingSamples())
            .add(TimedProcess.time(command.getValue(), folder));
      }
    }
    double bare = times.values().iterator().next().median();
    System.out.println("| Start-up | ms | bare JVM starts |\n|---|--:|--:|");
    times.forEach((name, samples) ->
        System.out.printf(
            "| %s | %.0f | %.1f |%n", name, samples.median(), samples.median() / bare));
  }

  /** Twenty independent commands that each sleep for a second, beside one that does. */
  static void parallelExec(Tend tend, Path folder) throws IOException, InterruptedException {
    System.out.println("| Commands that sleep for 1 s | s |\n|--:|--:|");
    for (int count : List.of(1, 20)) {
      String text =
          IntStream.range(0, count)
              .mapToObj("  - {name: e%d, cmd: sleep 1}\n"::formatted)
              .collect(Collectors.joining("", "graph: bench\nresources:\n  exec:\n", ""));
      List<String> command = tend.command("apply", folder, text);
      TimingSamples times = new TimingSamples();
      for (int round = 0; round < 5; round++) {
        times.add(TimedProcess.time(command, folder));
      }
      System.out.printf("| %d | %.2f |%n", count, times.median() / 1000);
    }
  }

  /** {@code plan} beside {@code apply}, on files that are all in order. */
  static void plan(Tend tend, Path scratch) throws IOException, InterruptedException {
    System.out.printf(
        "| %,d unchanged files | apply, s | plan, s | times apply's |%n", PLANNED_FILES);
    System.out.println("|---|--:|--:|--:|");
    for (String setting : new String[] {"", "on_remove: undo\n"}) {
      Path folder = Files.createTempDirectory(scratch, "round");
      ManagedFiles tree = ManagedFiles.under(folder, PLANNED_FILES);
      List<String> applying = tend.command("apply", folder, setting + tree.graph());
      List<String> planning = tend.command("plan", folder, setting + tree.graph());
      var _ = TimedProcess.time(applying, folder);
      var _ = tree.verify();
      TimingSamples apply = new TimingSamples();
      TimingSamples plan = new TimingSamples();
      for (int round = 0; round < 7; round++) {
        apply.add(TimedProcess.time(applying, folder));
        plan.add(TimedProcess.time(planning, folder));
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
