package dev.tend.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs the workloads that are named, or all, and prints their results as Markdown. */
public final class Main {
  private Main() {}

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
        StartUp.measure(tend, folder);
      } else if (name.equals("parallel")) {
        Parallel.measure(tend, folder);
      } else if (name.equals("scale")) {
        Scale.measure(tend, folder);
      } else if (name.equals("plan")) {
        Planning.measure(tend, folder);
      } else if (name.equals("live")) {
        Live.measure(tend, floor, folder);
      } else if (name.equals("drop")) {
        Drop.measure(Path.of(arguments[0]), folder);
      } else if (name.equals("exports")) {
        Exports.measure(tend, folder);
      } else if (name.equals("puppet")) {
        Manifests.measure(tend, folder);
      } else if (name.matches("[1-9]\\d{0,6}")) {
        int size = Integer.parseInt(name);
        List<Tool> tools =
            List.of(
                new Tool.Tend(tend), new Tool.CfEngine(), new Tool.Puppet(), new Tool.Ansible());
        Passes.measure(size <= Tool.Ansible.MOST_FILES ? tools : tools.subList(0, 3), size, folder);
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
