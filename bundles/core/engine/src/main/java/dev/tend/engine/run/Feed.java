package dev.tend.engine.run;

import dev.tend.api.Log;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.bind.Secrets;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Compiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An open GAPI: waits for its signals, and compiles its graphs. */
final class Feed implements GapiContext, AutoCloseable {
  private final Input input;
  private final Catalog catalog;
  private final Machine machine;
  private final Log log;
  private final boolean watching;
  private final boolean noop;
  private volatile @Nullable GraphSource source;
  private boolean loaded;
  private Optional<String> firstHostname = Optional.empty();
  private boolean signalled;
  private @Nullable String fatal;

  Feed(
      Input input,
      Catalog catalog,
      Machine machine,
      Observer observer,
      boolean watching,
      boolean noop) {
    this.input = input;
    this.catalog = catalog;
    this.machine = machine;
    this.watching = watching;
    this.noop = noop;
    log = new ObservedLog(observer, "", Secrets.NONE);
  }

  void open() throws InvalidGraphException {
    try {
      source = catalog.gapiFor(input).open(this);
    } catch (RuntimeException | LinkageError e) {
      throw broken(e);
    }
  }

  /** Waits for a signal and uses it up. Throws if the GAPI has given up instead. */
  synchronized void awaitSignal() throws InterruptedException, InvalidGraphException {
    while (!signalled && fatal == null) {
      wait();
    }
    if (fatal != null) {
      throw new InvalidGraphException(Place.NOWHERE, fatal);
    }
    signalled = false;
  }

  CompiledGraph compile(Compiler.MissingKind missingKind)
      throws InvalidGraphException, InterruptedException {
    try {
      CompiledGraph graph = Compiler.compile(read(missingKind), catalog, missingKind);
      keepHostname(graph);
      return graph;
    } catch (OutOfMemoryError e) {
      throw new InvalidGraphException(
          place(), "the graph does not fit in memory; allow more, as in TEND_JAVA_OPTS=-Xmx4g");
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      throw broken(e);
    }
  }

  private Graph read(Compiler.MissingKind missingKind)
      throws InvalidGraphException, InterruptedException {
    try {
      return Objects.requireNonNull(source).graph();
    } catch (InvalidGraphException e) {
      throw Compiler.complete(e, catalog, missingKind);
    }
  }

  private void keepHostname(CompiledGraph graph) throws InvalidGraphException {
    if (!loaded) {
      loaded = true;
      firstHostname = graph.hostname();
    } else if (!hostnameIsFixed() && !graph.hostname().equals(firstHostname)) {
      String inForce = firstHostname.orElseGet(this::hostname);
      String wanted = graph.hostname().orElseGet(this::hostname);
      if (!wanted.equals(inForce)) {
        throw new InvalidGraphException(
            place(),
            "the graph would rename this host from \"%s\" to \"%s\"; restart Tend to do that"
                .formatted(inForce, wanted));
      }
    }
  }

  private InvalidGraphException broken(Throwable fault) {
    log.debug(Failures.trace(fault));
    return new InvalidGraphException(
        place(), "the graph could not be read, because of a fault in its GAPI: " + fault);
  }

  private Place place() {
    return Place.of(input.arguments().isEmpty() ? "" : input.arguments().getFirst());
  }

  @Override
  public List<String> arguments() {
    return input.arguments();
  }

  @Override
  public String hostname() {
    if (input.hostname().isPresent()) {
      return input.hostname().get();
    }
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException noProc) {
      return "localhost";
    }
  }

  @Override
  public boolean hostnameIsFixed() {
    return input.hostname().isPresent();
  }

  @Override
  public boolean noop() {
    return noop;
  }

  @Override
  public boolean watching() {
    return watching;
  }

  @Override
  public synchronized void signal() {
    signalled = true;
    notifyAll();
  }

  @Override
  public synchronized void fail(String message) {
    fatal = message;
    notifyAll();
  }

  @Override
  public Machine machine() {
    return machine;
  }

  @Override
  public Log log() {
    return log;
  }

  @Override
  public void close() {
    GraphSource open = source;
    try {
      if (open != null) {
        open.close();
      }
    } catch (RuntimeException | LinkageError e) {
      log.warn("the GAPI failed to close: " + e);
    }
  }
}
