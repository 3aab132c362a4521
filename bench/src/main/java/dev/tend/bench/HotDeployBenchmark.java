package dev.tend.bench;

import static java.nio.file.StandardWatchEventKinds.ENTRY_CREATE;

import dev.tend.bench.ComparedTool.Tend;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.WatchService;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** Hot deploy: from the end of a jar's copy until the resource that waited for it is in order. */
final class HotDeployBenchmark {
  private static final int FILES = 1000;
  private static final int DROPS = 15;

  private static final String SOURCE =
      """
      package plugin;

      import dev.tend.api.kind.*;
      import java.nio.file.*;

      public class Touch implements Resource<Touch.Spec> {
        public record Spec(Path path) {}

        public Finding check(Spec want, Context context) {
          return Files.exists(want.path())
              ? Finding.inOrder()
              : Finding.change(Diff.of("exists", false, true), () -> Files.createFile(want.path()));
        }
      }
      """;

  private static final String COMPONENT =
      """
      <component xmlns="http://www.osgi.org/xmlns/scr/v1.3.0" name="touch">
        <property xmlns="" name="tend.kind" value="touch"/>
        <service xmlns=""><provide interface="dev.tend.api.kind.Resource"/></service>
        <implementation xmlns="" class="plugin.Touch"/>
      </component>
      """;

  private static final String MANIFEST =
      """
      Bundle-ManifestVersion: 2
      Bundle-SymbolicName: touch
      Import-Package: dev.tend.api.kind
      Service-Component: touch.xml
      """;

  private HotDeployBenchmark() {}

  static void measure(Tend tend, Path distribution, Path scratch)
      throws IOException, InterruptedException {
    Path jar = build(distribution, scratch);
    ManagedFiles tree = ManagedFiles.under(scratch, FILES);
    TimingSamples times = new TimingSamples();
    for (int i = 0; i < DROPS; i++) {
      // Each is the first drop in its process, which is the slowest.
      drop(tend, tree, jar, Files.createTempDirectory(scratch, "drop"), times);
    }
    System.out.printf(
        "Drop: %.0f ms at the median, %.0f ms at worst.%n", times.median(), times.percentile(100));
  }

  private static void drop(Tend tend, ManagedFiles tree, Path jar, Path folder, TimingSamples times)
      throws IOException, InterruptedException {
    Path deploy = Files.createDirectory(folder.resolve("deploy"));
    Path out = Files.createDirectory(folder.resolve("out"));
    String waiting = "  touch:\n  - {name: waiting, path: %s/done}\n".formatted(out);
    List<String> command = tend.command("run", folder, tree.graph() + waiting);
    command.addAll(List.of("--deploy-dir", deploy.toString()));
    try (TimedProcess running = new TimedProcess(command, folder);
        WatchService creations = FileSystems.getDefault().newWatchService()) {
      running.awaitOutput("converged");
      out.register(creations, ENTRY_CREATE);
      Files.copy(jar, deploy.resolve("touch.jar"));
      long start = System.nanoTime();
      if (creations.poll(TimedProcess.LIMIT.toSeconds(), TimeUnit.SECONDS) == null) {
        throw new IOException("the dropped kind never acted; see the log in " + folder);
      }
      times.addSince(start);
      running.awaitOutput("touch[waiting]: changed");
    }
  }

  private static Path build(Path distribution, Path scratch) throws IOException {
    Path content = Files.createDirectory(scratch.resolve("content"));
    Files.writeString(content.resolve("touch.xml"), COMPONENT);
    Path source = Files.writeString(scratch.resolve("Touch.java"), SOURCE);
    Path manifest = Files.writeString(scratch.resolve("manifest"), MANIFEST);
    Path jar = scratch.resolve("touch.jar");
    try (DirectoryStream<Path> api =
        Files.newDirectoryStream(distribution.resolve("lib/core"), "tend-api-*")) {
      run("javac", "-cp", api.iterator().next(), "-d", content, source);
    }
    run("jar", "-cfm", jar, manifest, "-C", content, ".");
    return jar;
  }

  private static void run(String tool, Object... words) throws IOException {
    String[] arguments = Stream.of(words).map(String::valueOf).toArray(String[]::new);
    if (ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IOException(tool + " could not build the plugin");
    }
  }
}
