package dev.tend.gapi.puppet;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.machine.PathWatches;
import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Declares the inputs, and asks for a new compile when one changes or the run interval is over. */
final class RecompileTriggers implements AutoCloseable {

  private record Input(Path path, PathWatches.Scope scope) {}

  private final GapiContext context;

  private final Map<Input, Subscription> watches = new HashMap<>();
  private final Set<Input> used = new HashSet<>();
  private @Nullable Thread timer;
  private boolean closed;

  RecompileTriggers(GapiContext context) {
    this.context = context;
  }

  void watchFile(Path path) throws IOException {
    watch(new Input(path, PathWatches.Scope.INPUT));
    context.declareInput(path);
  }

  /** Declares the files that a compile has read, given the size and time that each had before. */
  void requireUnchanged(JsonObject versions) throws IOException {
    for (String name : versions.entries().keySet()) {
      Path file = Path.of(name);
      context.declareInput(file);
      String now = file.toFile().length() + " " + file.toFile().lastModified();
      if (!now.equals(versions.text(name))) {
        throw new ChangedInput(file);
      }
    }
  }

  /** A file has changed since the compile read it. */
  static final class ChangedInput extends IOException {
    private static final long serialVersionUID = 1L;

    ChangedInput(Path file) {
      super(file + " changes during every compile; have its writer pause");
    }
  }

  /** The added dot makes the watch follow a link at the end of the path. */
  void watchTree(Path path) throws IOException {
    // A Hiera datadir that starts with a fact is reduced to /, which must not be watched.
    if (path.getNameCount() > 0) {
      watch(new Input(path.resolve("."), PathWatches.Scope.TREE));
      CompileInputs.declareAllIn(path, context);
    }
  }

  private synchronized void watch(Input input) throws IOException {
    if (context.watching() && !closed && used.add(input) && !watches.containsKey(input)) {
      watches.put(input, context.watch(input.path(), input.scope()));
    }
  }

  /** Call it only after a successful load. A failed one may not have reached all its inputs. */
  synchronized void dropUnused() {
    for (Input input : List.copyOf(watches.keySet())) {
      if (!used.contains(input)) {
        Objects.requireNonNull(watches.remove(input)).close();
      }
    }
  }

  /** Starts the run interval anew. */
  synchronized void endLoad(Duration interval) {
    used.clear();
    if (timer != null) {
      timer.interrupt();
    }

    timer =
        context.watching() && !closed
            ? Thread.startVirtualThread(() -> signalAfter(interval))
            : null;
  }

  private void signalAfter(Duration delay) {
    try {
      Thread.sleep(delay);
      context.signal();
    } catch (InterruptedException _) {
      // Another load has reset the timer.
    }
  }

  @Override
  public synchronized void close() {
    closed = true;

    endLoad(Duration.ZERO);
    dropUnused();
  }
}
