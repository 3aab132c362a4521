package dev.tend.bench;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Times the load of many uses of a role, beside that of the same resources written out. */
final class RolesBenchmark {
  private static final int USES = 1000;
  private static final int RESOURCES = 10;
  private static final String FILE =
      "  - {name: %s\"/srv/%s/f%d\", content: %s\"listen %s\", mode: 0644}\n";

  private RolesBenchmark() {}

  static void measure(Tend tend, Path scratch) throws IOException, InterruptedException {
    StringBuilder role =
        new StringBuilder(
            "params: {site: {type: string}, port: {type: int, default: 80}}\nresources:\n  file:\n");
    for (int file = 0; file < RESOURCES; file++) {
      role.append(FILE.formatted("!text ", "{{ site }}", file, "!text ", "{{ port }}"));
    }
    StringBuilder uses = new StringBuilder("graph: bench\nuse:\n");
    StringBuilder written = new StringBuilder("graph: bench\nresources:\n  file:\n");
    for (int use = 0; use < USES; use++) {
      uses.append(
          "- {role: site, name: s%d, with: {site: s%d, port: %d}}\n".formatted(use, use, use));
      for (int file = 0; file < RESOURCES; file++) {
        written.append(FILE.formatted("", "s" + use, file, "", use));
      }
    }
    Path folder = Files.createDirectories(scratch.resolve("with-roles"));
    Files.writeString(
        Files.createDirectories(folder.resolve("roles/site")).resolve("role.yaml"), role);
    List<String> withRoles = validate(tend, folder, uses);
    List<String> writtenOut = validate(tend, scratch, written);
    TimingSamples roles = new TimingSamples();
    TimingSamples plain = new TimingSamples();
    for (int round = 0; round < 9; round++) {
      plain.add(TimedProcess.time(writtenOut, scratch));
      roles.add(TimedProcess.time(withRoles, scratch));
    }
    System.out.println(
        "| `validate` of 10,000 files | s | times those written out |\n|---|--:|--:|");
    System.out.printf("| written out | %.2f | 1.00 |%n", plain.median() / 1000);
    System.out.printf(
        "| 1,000 uses of a role of 10 | %.2f | %.2f |%n",
        roles.median() / 1000, roles.median() / plain.median());
  }

  private static List<String> validate(Tend tend, Path folder, CharSequence graph)
      throws IOException {
    return tend.command("validate", folder, graph.toString());
  }
}
