package dev.tend.bench;

import static dev.tend.bench.ComparedTool.manifest;
import static dev.tend.bench.ComparedTool.puppet;
import static java.util.stream.Collectors.joining;

import dev.tend.bench.ComparedTool.Preparation;
import dev.tend.bench.ComparedTool.Tend;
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

  static void measure(Tend tend, Path scratch) throws IOException, InterruptedException {
    for (int size : List.of(1000, 10_000)) {
      CompiledCatalog catalog =
          CompiledCatalog.of(size, Files.createTempDirectory(scratch, "compile"));
      Preparation tendFromCatalog =
          (tree, folder) -> tendOn(tend, catalog.copyFor(tree, folder), folder);
      Preparation puppetFromCatalog =
          (tree, folder) -> puppet(folder, "apply", "--catalog", catalog.copyFor(tree, folder));
      Preparation tendCompiling =
          (tree, folder) ->
              tendOn(tend, manifest(tree, folder), folder, "--puppet-conf", conf(folder));
      List<ComparedTool> tools =
          List.of(
              new ComparedTool("Tend, from the catalog", tendFromCatalog),
              new ComparedTool("puppet apply --catalog", puppetFromCatalog),
              new ComparedTool("Tend, compiling", tendCompiling),
              ComparedTool.PUPPET);
      ApplyBenchmark.measure(tools, size, scratch);
      System.out.println();
    }
  }

  private static List<String> tendOn(Tend tend, String input, Path folder, String... more) {
    String program = tend.program().toString();
    var words = Stream.of(program, "apply", "--puppet", input, "--prefix", folder + "/state");
    return Stream.concat(words, Stream.of(more)).toList();
  }

  private static String conf(Path folder) throws IOException {
    String text =
        Stream.of("codedir", "vardir", "logdir", "rundir", "publicdir", "ssldir")
            .map(place -> place + " = " + folder.resolve(place) + "\n")
            .collect(joining("", "[main]\n", ""));
    return Files.writeString(folder.resolve("puppet.conf"), text).toString();
  }

  /** A catalog that stock Puppet has compiled for a tree at that root. */
  private record CompiledCatalog(String json, Path root) {
    static CompiledCatalog of(int size, Path folder) throws IOException, InterruptedException {
      ManagedFiles tree = new ManagedFiles(folder.resolve("tree"), size);
      Path json = folder.resolve("catalog.json");
      List<String> command =
          puppet(
              folder,
              "catalog",
              "compile",
              "--render-as=rich_data_json",
              "--log_level=warning",
              "--manifest=" + manifest(tree, folder));
      Path log = folder.resolve("log");
      var compiler = new ProcessBuilder(command).redirectOutput(json.toFile());
      if (compiler.redirectError(log.toFile()).start().waitFor() != 0) {
        throw new IOException("the catalog did not compile: " + Files.readString(log));
      }
      return new CompiledCatalog(Files.readString(json), tree.root());
    }

    String copyFor(ManagedFiles tree, Path folder) throws IOException {
      String copy = json.replace(root.toString(), tree.root().toString());
      return Files.writeString(folder.resolve("catalog.json"), copy).toString();
    }
  }
}
