package dev.tend.gapi.puppet;

import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.machine.PathWatches;
import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Pauses Tend for as long as the file exists that {@code puppet agent --disable} makes. */
final class AgentDisabledLock implements AutoCloseable {
  private final GapiContext context;
  private @Nullable Path file;
  private @Nullable Subscription watch;
  private boolean closed;

  AgentDisabledLock(GapiContext context) {
    this.context = context;
  }

  /** Takes the value of the setting {@code agent_disabled_lockfile}. */
  synchronized void follow(Path lockFile) throws IOException {
    if (context.watching() && !closed && !lockFile.equals(file)) {
      Subscription old = watch;
      // A signal must not block, and the handler reads the file.
      Runnable handler = () -> Thread.startVirtualThread(this::updatePause);
      Signal signal = Signal.filtered(context.inputSignal(), handler);
      watch = context.machine().pathWatches().watch(lockFile, PathWatches.Scope.ENTRY, signal);
      if (old != null) {
        old.close();
      }
    }
    file = lockFile;
    updatePause();
  }

  private synchronized void updatePause() {
    if (file != null && !closed) {
      context.pause(Files.exists(file) ? Optional.of(reasonIn(file)) : Optional.empty());
    }
  }

  private static String reasonIn(Path file) {
    String message;
    try {
      message = JsonObject.parse(Files.readAllBytes(file)).text("disabled_message");
    } catch (IOException _) {
      // Puppet makes the file before it writes it, and an empty one disables the agent too.
      message = "";
    }
    return "the Puppet agent is disabled"
        + (message.isBlank() ? "" : " (" + message.strip().replace('\n', ' ') + ")")
        + "; resume with: puppet agent --enable";
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (watch != null) {
      watch.close();
    }
  }
}
