package dev.tend.cli.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.Failure;
import dev.tend.api.machine.SecretVariables;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Draws DOT with one of Graphviz's programs. */
public final class Graphviz {
  private Graphviz() {}

  public static byte[] draw(String dot, String layout, String format)
      throws Failure, InterruptedException {
    Process process;
    try {
      process =
          SecretVariables.removeFrom(new ProcessBuilder(layout, "-T" + format))
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
    } catch (IOException e) {
      throw new Failure("drawing needs the program " + layout + "; install the package graphviz");
    }
    FutureTask<byte[]> picture = new FutureTask<>(() -> pipeThrough(process, dot));
    Thread.ofPlatform().daemon().start(picture);
    try {
      if (process.waitFor() != 0) {
        throw new Failure(layout + " could not draw the graph: exit status " + process.exitValue());
      }
      return picture.get();
    } catch (ExecutionException e) {
      throw new Failure(layout + " could not draw the graph: " + e.getCause());
    } finally {
      process.destroyForcibly();
    }
  }

  /** Graphviz reads a whole graph before it writes, so one thread can do both. */
  private static byte[] pipeThrough(Process process, String dot) throws IOException {
    try (OutputStream input = process.getOutputStream()) {
      input.write(dot.getBytes(UTF_8));
    }
    return process.getInputStream().readAllBytes();
  }
}
