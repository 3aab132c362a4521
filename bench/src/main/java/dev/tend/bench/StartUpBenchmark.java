package dev.tend.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What starting costs, in starts of a bare JVM. */
final class StartUpBenchmark {
  private static final int ROUNDS = 15;

  private StartUpBenchmark() {}

  /** The bare JVM's program. */
  public static void main(String[] arguments) {}

  static void measure(Path tend, Path folder) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin/java").toString();
    ManagedFiles tree = new ManagedFiles(folder, 1);
    tree.fill();
    Map<String, List<String>> commands = new LinkedHashMap<>();
    commands.put(
        "a bare JVM",
        List.of(
            java, "-cp", System.getProperty("java.class.path"), StartUpBenchmark.class.getName()));
    commands.put("`tend --version`", List.of(tend.toString(), "--version"));
    commands.put(
        "`tend apply`, one file in order", new ComparedTool.Tend(tend).prepare(tree, folder));
    Map<String, TimingSamples> times = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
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
}
