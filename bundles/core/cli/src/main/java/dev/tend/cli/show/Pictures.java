package dev.tend.cli.show;

import dev.tend.api.Failure;
import dev.tend.engine.Outline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code --graphviz}: draws each graph beside the run. A newer graph overtakes an older one. */
public final class Pictures {
  private static final Duration TIME_TO_FINISH = Duration.ofSeconds(10);

  private final Optional<Path> file;
  private final String layout;
  private final Console console;
  private @Nullable Thread drawing;

  public Pictures(Optional<Path> file, String layout, Console console) {
    this.file = file;
    this.layout = layout;
    this.console = console;
  }

  void draw(Outline graph) {
    if (file.isPresent()) {
      Thread earlier = drawing;
      drawing = Thread.startVirtualThread(() -> draw(graph, file.get(), earlier));
    }
  }

  private void draw(Outline graph, Path dotFile, @Nullable Thread earlier) {
    try {
      if (earlier != null) {
        earlier.interrupt();
        earlier.join();
      }
      String dot = graph.dot();
      Files.writeString(dotFile, dot);
      Files.write(Path.of(dotFile + ".png"), Graphviz.draw(dot, layout, "png"));
    } catch (InterruptedException overtaken) {
      Thread.currentThread().interrupt();
    } catch (IOException e) {
      String why =
          e instanceof Failure failure ? failure.message() : "cannot write " + e.getMessage();
      console.log(Console.Tone.WARNING, "warning: --graphviz: " + why);
    }
  }

  /** Gives the last picture a while to be finished. */
  public void finish() throws InterruptedException {
    if (drawing != null && !drawing.join(TIME_TO_FINISH)) {
      drawing.interrupt();
      drawing.join();
      console.log(Console.Tone.WARNING, "warning: --graphviz: the picture took too long to draw");
    }
  }
}
