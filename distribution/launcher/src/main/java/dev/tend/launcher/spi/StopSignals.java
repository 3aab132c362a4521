package dev.tend.launcher.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The signals that ask the process to stop. Those that come before anyone listens are kept. */
public final class StopSignals {
  /** The sender decides how a run stops. */
  public enum Type {
    /** SIGINT, from a person, who can send it again to stop sooner. */
    INTERRUPT,
    /** SIGTERM or SIGHUP, from a supervisor, which sends it only once. */
    TERMINATE
  }

  private final List<Type> early = new ArrayList<>();
  private @Nullable Consumer<Type> listener;

  public synchronized void deliver(Type type) {
    if (listener == null) {
      early.add(type);
    } else {
      listener.accept(type);
    }
  }

  /** Sets the listener, which must not block, and tells it of the signals that it has missed. */
  public synchronized void listen(Consumer<Type> listener) {
    this.listener = listener;
    early.forEach(listener);
    early.clear();
  }
}
