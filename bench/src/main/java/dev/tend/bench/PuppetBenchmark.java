package dev.tend.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * One Puppet manifest under Tend and under Puppet: from its compiled catalog, and from its text.
 */
final class PuppetBenchmark {
  private PuppetBenchmark() {}

  static void measure(Path tend, Path scratch) throws IOException, InterruptedException {
    for (int size : List.of(1000, 10_000)) {
      CompiledCatalog catalog =
          CompiledCatalog.of(size, Files.createTempDirectory(scratch, "compile"));
      ApplyBenchmark.measure(
          List.of(
              new NamedCommand(
                  "Tend, from the catalog",
                  (tree, folder) -> tendOn(tend, catalog.copyFor(tree, folder).toString(), folder)),
              new NamedCommand(
                  "puppet apply --catalog",
                  (tree, folder) ->
                      ComparedTool.Puppet.command(
                          folder, "apply", "--catalog", catalog.copyFor(tree, folder).toString())),
              new NamedCommand(
                  "Tend, compiling",
                  (tree, folder) ->
                      tendOn(
                          tend,
                          ComparedTool.Puppet.manifest(tree, folder).toString(),
                          folder,
                          "--puppet-conf",
                          conf(folder))),
              new ComparedTool.Puppet()),
          size,
          scratch);
      System.out.println();
    }
  }

  private static List<String> tendOn(Path tend, String input, Path folder, String... more) {
    return Stream.concat(
            Stream.of(tend.toString(), "apply", "--puppet", input, "--prefix", folder + "/state"),
            Stream.of(more))
        .toList();
  }

  private static String conf(Path folder) throws IOException {
    String text =
        Stream.of("codedir", "vardir", "logdir", "rundir", "publicdir", "ssldir")
            .map(place -> place + " = " + folder.resolve(place) + "\n")
            .collect(joining("", "[main]\n", ""));
    return Files.writeString(folder.resolve("puppet.conf"), text).toString();
  }

  private interface Preparation {
    List<String> prepare(ManagedFiles tree, Path folder) throws IOException;
  }

  private record NamedCommand(String name, Preparation preparation) implements ComparedTool {
    @Override
    public List<String> prepare(ManagedFiles tree, Path folder) throws IOException {
      return preparation.prepare(tree, folder);
    }
  }

  /** A catalog that stock Puppet has compiled for a tree at that root. */
  private record CompiledCatalog(String json, Path root) {
    static CompiledCatalog of(int size, Path folder) throws IOException, InterruptedException {
      ManagedFiles tree = new ManagedFiles(folder.resolve("tree"), size);
      Path json = folder.resolve("catalog.json");
      List<String> command =
          ComparedTool.Puppet.command(
              folder,
              "catalog",
              "compile",
              "--render-as=rich_data_json",
              "--log_level=warning",
              "--manifest=" + ComparedTool.Puppet.manifest(tree, folder));
      Path log = folder.resolve("log");
      if (new ProcessBuilder(command)
              .redirectOutput(json.toFile())
              .redirectError(log.toFile())
              .start()
              .waitFor()
          != 0) {
        throw new IOException("the catalog did not compile: " + Files.readString(log));
      }
      return new CompiledCatalog(Files.readString(json), tree.root());
    }

    Path copyFor(ManagedFiles tree, Path folder) throws IOException {
      return Files.writeString(
          folder.resolve("catalog.json"), json.replace(root.toString(), tree.root().toString()));
    }
  }
}
