package dev.tend.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the workloads that are named, or all, and prints their results as Markdown. */
public final class BenchmarkMain {
  private BenchmarkMain() {}

  /** Takes the distribution, the floor program, an empty folder to work in, then workloads. */
  public static void main(String[] arguments) throws Exception {
    Path tend = Path.of(arguments[0], "bin/tend");
    Path floor = Path.of(arguments[1]);
    Path scratch = Path.of(arguments[2]);
    List<String> named = List.of(arguments).subList(3, arguments.length);
    for (String name :
        named.isEmpty()
            ? List.of(
                "start",
                "1",
                "100",
                "1000",
                "10000",
                "parallel",
                "scale",
                "plan",
                "live",
                "drop",
                "exports",
                "puppet")
            : named) {
      Path folder = Files.createTempDirectory(scratch, "work");
      if (name.equals("start")) {
        StartUpBenchmark.measure(tend, folder);
      } else if (name.equals("parallel")) {
        ParallelExecBenchmark.measure(tend, folder);
      } else if (name.equals("scale")) {
        ScaleBenchmark.measure(tend, folder);
      } else if (name.equals("plan")) {
        PlanBenchmark.measure(tend, folder);
      } else if (name.equals("live")) {
        RepairBenchmark.measure(tend, floor, folder);
      } else if (name.equals("drop")) {
        HotDeployBenchmark.measure(Path.of(arguments[0]), folder);
      } else if (name.equals("exports")) {
        ExportBenchmark.measure(tend, folder);
      } else if (name.equals("puppet")) {
        PuppetBenchmark.measure(tend, folder);
      } else if (name.matches("[1-9]\\d{0,6}")) {
        int size = Integer.parseInt(name);
        List<ComparedTool> tools =
            List.of(
                new ComparedTool.Tend(tend),
                new ComparedTool.CfEngine(),
                new ComparedTool.Puppet(),
                new ComparedTool.Ansible());
        ApplyBenchmark.measure(
            size <= ComparedTool.Ansible.MOST_FILES ? tools : tools.subList(0, 3), size, folder);
      } else {
        System.err.println(
            "no workload \""
                + name
                + "\"; give start, parallel, scale, plan, live, drop, exports, puppet or a file count");
        System.exit(1);
      }
      System.out.println();
    }
  }
}
