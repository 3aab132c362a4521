package dev.tend.bench;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * One changed export in a cluster of three hosts, each with its own etcd: from the saving of the
 * exporter's graph until a collector has the file.
 */
final class ExportBenchmark {
  private static final int CHANGES = 200;
  private static final Duration PAUSE = Duration.ofMillis(100);
  private static final String SEED = "--seeds=http://127.0.0.1:23790";

  private final Tend tend;
  private final Path scratch;
  private int changes;

  ExportBenchmark(Tend tend, Path scratch) {
    this.tend = tend;
    this.scratch = scratch;
  }

  void measure() throws IOException, InterruptedException {
    try (TimedProcess exporter = host(0, exporting("first"));
        TimedProcess one = host(1, collecting(1));
        TimedProcess other = host(2, collecting(2))) {
      for (TimedProcess host : List.of(exporter, one, other)) {
        host.awaitOutput("converged");
      }
      awaitThreeVoters();
      // Unreported, so that the first row does not pay for compiling what later rows reuse.
      var _ = timeChanges();
      System.out.println(
          "| Exports in all | median, ms | p99, ms | collector's CPU for each, ms |\n|--:|--:|--:|--:|");
      for (int total : List.of(1, 100, 10_000)) {
        exportOthers(total - 1);
        double before = one.cpuMillis();
        TimingSamples times = timeChanges();
        System.out.printf(
            "| %,d | %.1f | %.1f | %.1f |%n",
            total, times.median(), times.percentile(99), (one.cpuMillis() - before) / CHANGES);
      }
    }
  }

  private Path folder(int host) {
    return scratch.resolve("host" + host);
  }

  private static String exporting(String content) {
    return "graph: exporter\nresources:\n  file:\n  - {name: '@@/changing', content: %s}\n"
        .formatted(content);
  }

  private String collecting(int host) {
    return "graph: collector\nresources:\n  file: [{name: %s/in/}]\ncollect: [{kind: file, pattern: %<s/in/}]\n"
        .formatted(folder(host));
  }

  private List<String> command(String verb, int host, String graph) throws IOException {
    List<String> command = tend.command(verb, Files.createDirectories(folder(host)), graph);
    command.add("--hostname=host" + host);
    if (host > 0) {
      command.add(SEED);
    }
    return command;
  }

  private TimedProcess host(int host, String graph) throws IOException {
    List<String> command = command("run", host, graph);
    command.add("--client-urls=http://127.0.0.1:" + (23790 + host));
    command.add("--server-urls=http://127.0.0.1:" + (23800 + host));
    return new TimedProcess(command, folder(host));
  }

  private void awaitThreeVoters() throws IOException, InterruptedException {
    long end = System.nanoTime() + TimedProcess.LIMIT.toNanos();
    while (ask(0, "cluster", "status", "--json").split("\"voting\": ?true", -1).length != 4) {
      if (System.nanoTime() > end) {
        throw new IOException("the cluster never had three voters; see the logs in " + scratch);
      }
    }
  }

  private String ask(int host, String... words) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(List.of(tend.program().toString()));
    command.addAll(List.of(words));
    command.add("--prefix=" + folder(host).resolve("state"));
    var _ = TimedProcess.time(command, scratch);
    return Files.readString(scratch.resolve("log"));
  }

  /** A fourth host exports them and leaves, so that reading a long graph is not what is timed. */
  private void exportOthers(int count) throws IOException, InterruptedException {
    if (count == 0) {
      return;
    }
    StringBuilder graph = new StringBuilder("graph: others\nresources:\n  file:\n");
    for (int i = 0; i < count; i++) {
      graph.append("  - {name: '@@/other%d', content: %s}\n".formatted(i, ManagedFiles.LINE));
    }
    var _ = TimedProcess.time(command("apply", 3, graph.toString()), folder(3));
    for (int host = 1; host <= 2; host++) {
      var _ = ask(host, "wait");
      for (int i = 0; i < count; i++) {
        if (!Files.exists(folder(host).resolve("in/other" + i))) {
          throw new IOException("host" + host + " has not collected other" + i);
        }
      }
    }
  }

  private TimingSamples timeChanges() throws IOException, InterruptedException {
    TimingSamples times = new TimingSamples();
    for (int i = 0; i < CHANGES; i++) {
      String content = "change" + changes++;
      Path collected = folder(1 + i % 2).resolve("in/changing");
      Path graph = folder(0).resolve("graph.yaml");
      RepairBenchmark.timeUntil(collected, content, graph, exporting(content), times);
      Thread.sleep(PAUSE);
    }
    return times;
  }
}
