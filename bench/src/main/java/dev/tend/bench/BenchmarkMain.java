package dev.tend.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the workloads that are named, or all, and prints their results as Markdown. */
public final class BenchmarkMain {
  private static final String ALL =
      "start 1 100 1000 10000 parallel scale plan live drop exports puppet";

  private BenchmarkMain() {}

  /**
   * Takes the distribution, the minimal inotify loop, an empty folder to work in, then workloads.
   */
  public static void main(String[] arguments) throws Exception {
    Path tend = Path.of(arguments[0], "bin/tend");
    Path floor = Path.of(arguments[1]);
    Path scratch = Path.of(arguments[2]);
    List<String> named = List.of(arguments).subList(3, arguments.length);
    for (String name : named.isEmpty() ? List.of(ALL.split(" ", -1)) : named) {
      Path folder = Files.createTempDirectory(scratch, "work");
      switch (name) {
        case "start" -> StartUpBenchmark.measure(tend, folder);
        case "parallel" -> ParallelExecBenchmark.measure(tend, folder);
        case "scale" -> ScaleBenchmark.measure(tend, folder);
        case "plan" -> PlanBenchmark.measure(tend, folder);
        case "live" -> RepairBenchmark.measure(tend, floor, folder);
        case "drop" -> HotDeployBenchmark.measure(Path.of(arguments[0]), folder);
        case "exports" -> ExportBenchmark.measure(tend, folder);
        case "puppet" -> PuppetBenchmark.measure(tend, folder);
        default -> compareTools(name, tend, folder);
      }
      System.out.println();
    }
  }

  private static void compareTools(String count, Path tend, Path folder) throws Exception {
    if (!count.matches("[1-9]\\d{0,6}")) {
      System.err.printf(
          "no workload \"%s\"; give start, parallel, scale, plan, live, drop, exports, puppet or a file count%n",
          count);
      System.exit(1);
    }
    int size = Integer.parseInt(count);
    List<ComparedTool> tools =
        List.of(
            new ComparedTool.Tend(tend),
            new ComparedTool.CfEngine(),
            new ComparedTool.Puppet(),
            new ComparedTool.Ansible());
    ApplyBenchmark.measure(
        size <= ComparedTool.Ansible.MOST_FILES ? tools : tools.subList(0, 3), size, folder);
  }
}
