package dev.tend.engine.load;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.world.World;
import dev.tend.engine.Input;
import dev.tend.engine.bind.ResourceSecrets;
import dev.tend.engine.compile.AbsolutePaths;
import dev.tend.engine.compile.CompileMode;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphCompiler;
import dev.tend.engine.compile.KnownExports;
import dev.tend.engine.input.InputGuard;
import dev.tend.engine.log.FailureMessages;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.log.PluginLog;
import dev.tend.engine.world.sync.PluginWorldView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An open GAPI: waits for its signals, and reads its graphs. Whatever it throws is a problem. */
public final class OpenGapi implements GapiContext, AutoCloseable {
  /** Most writers close their file well within this time, and the load then starts at that. */
  private static final long SAVE_MILLIS = 100;

  private final PluginCatalog catalog;
  private final Machine machine;
  private final PluginWorldView world;
  private final Log log;
  private final OneTimeWarnings warnings;
  private final InputGuard guard;
  private final boolean watching;
  private final boolean noop;
  private volatile Input input;
  private volatile @Nullable Gapi gapi;
  private volatile boolean missing;
  private @Nullable GraphSource source;
  private @Nullable Graph fixed;
  private volatile boolean onlyExamined;
  private boolean ready;
  private boolean signalled;
  private boolean writeBegan;
  private boolean poked;
  private boolean firstIsPoke;
  private boolean ended;
  private @Nullable String fatal;
  private volatile BiConsumer<OpenGapi, Optional<String>> onPause = (_, _) -> {};

  public OpenGapi(
      Input input,
      PluginCatalog catalog,
      Machine machine,
      PluginWorldView world,
      OneTimeWarnings warnings,
      boolean watching,
      boolean noop) {
    this.input = input;
    this.catalog = catalog;
    this.machine = machine;
    this.world = world;
    this.watching = watching;
    this.noop = noop;
    this.warnings = warnings;
    log = new PluginLog(warnings.observer, "", ResourceSecrets.NONE);
    guard =
        new InputGuard(
            machine,
            input.arguments(),
            watching ? Optional.empty() : InputGuard.ONE_PASS,
            log::info);
  }

  /** Why the load under way is waiting, if it is. */
  Optional<String> waitingFor() {
    return guard.waitingFor();
  }

  /** The files and folders that the last load was made from, as absolute paths. */
  Set<Path> inputs() {
    return guard.inputs();
  }

  /** Once it is open, this names the GAPI. */
  Input input() {
    return input;
  }

  /** Whether it names no graph at all, as for a host that only serves the cluster. */
  public boolean isIdle() {
    return fixed == null && input.gapi().isEmpty() && input.arguments().isEmpty();
  }

  /** Has it give this graph, and ask no GAPI. */
  public OpenGapi giving(@Nullable Graph graph) {
    fixed = graph;
    return this;
  }

  /** Has it pass on the pauses that its GAPI asks for. */
  public OpenGapi pausingThrough(BiConsumer<OpenGapi, Optional<String>> listener) {
    onPause = listener;
    return this;
  }

  /** Where its graphs come from, as a part of their scope. */
  String origin() {
    return input.arguments().isEmpty()
        ? input.gapi().orElse("")
        : AbsolutePaths.absoluteIfFile(input.arguments().getFirst());
  }

  public Graph readOnce() throws InvalidGraphException, InterruptedException {
    onlyExamined = true;
    open();
    var _ = awaitSignal();
    return read(CompileMode.VALIDATE);
  }

  public boolean usedWorld() {
    return world.wasUsed();
  }

  void open() throws InvalidGraphException {
    Graph given = isIdle() ? new Graph("none", List.of(), List.of()) : fixed;
    if (given != null) {
      source = () -> given;
      signal();
      return;
    }
    try {
      String name = catalog.gapiNameFor(input);
      input = new Input(Optional.of(name), input.arguments(), input.hostname());
      Gapi found = catalog.gapi(name).orElse(null);
      if (found == null) {
        missing = true;
        throw catalog.noGapi(name);
      }
      gapi = found;
      source = Objects.requireNonNull(found.open(this), "open returned null");
    } catch (InvalidGraphException e) {
      throw e;
    } catch (Throwable fault) {
      throw broken(fault);
    }
  }

  /** Whether opening it now would find other code. */
  boolean isOutdated() {
    Gapi opened = gapi;
    return (missing || opened != null)
        && !Objects.equals(opened, input.gapi().flatMap(catalog::gapi).orElse(null));
  }

  /** Asks for a load that the GAPI did not signal. It waits until the GAPI is ready. */
  synchronized void poke() {
    poked = true;
    notifyAll();
  }

  /** For a GAPI that replaces its earlier version: that it is ready is no news. */
  synchronized void countFirstSignalAsPoke() {
    firstIsPoke = true;
  }

  /** Ends the waiting for signals, even if the GAPI's code has swallowed an interrupt. */
  synchronized void end() {
    ended = true;
    notifyAll();
  }

  /**
   * Waits for a signal or a poke, and tells whether it is sure to be news. Throws if the GAPI gave
   * up.
   */
  synchronized boolean awaitSignal() throws InterruptedException, InvalidGraphException {
    // One edit often reaches several watches, and the last load may have seen all of it.
    boolean mayBeAnEcho = signalled && ready;
    while (!signalled && !(poked && ready) && fatal == null && !ended) {
      // The load that follows a slow writer's first write waits for it, and says so.
      boolean writing = writeBegan;
      wait(writing ? SAVE_MILLIS : 0);
      poked |= writing;
    }
    writeBegan = false;
    if (ended) {
      throw new InterruptedException();
    }
    if (fatal != null) {
      throw new InvalidGraphException(Place.NOWHERE, fatal);
    }
    boolean news = signalled && !mayBeAnEcho && (ready || !firstIsPoke);
    ready = true;
    signalled = false;
    poked = false;
    return news;
  }

  Graph read(CompileMode mode) throws InvalidGraphException, InterruptedException {
    try {
      GraphSource open = Objects.requireNonNull(source);
      Graph graph = fixed == null ? guard.load(open::graph) : fixed;
      return SecretFieldMarker.markIn(
          Objects.requireNonNull(graph, "graph returned null"), catalog);
    } catch (InvalidGraphException e) {
      throw GraphCompiler.addProblemsOfReadablePart(e, catalog, mode);
    } catch (InterruptedException e) {
      throw e;
    } catch (Throwable fault) {
      throw broken(fault);
    }
  }

  public CompiledGraph compile(Graph graph, KnownExports knownExports, CompileMode mode)
      throws InvalidGraphException, InterruptedException {
    try {
      return GraphCompiler.compile(graph, catalog, knownExports, mode);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError fault) {
      throw broken(fault);
    }
  }

  /** Refuses a graph, from this feed or another, that gives this host a new name. */
  void requireSameHost(CompiledGraph inForce, OpenGapi from, CompiledGraph next)
      throws InvalidGraphException {
    if (inForce.hostname().equals(next.hostname())
        && input.hostname().equals(from.input.hostname())) {
      return;
    }
    String name = hostnameOf(inForce.source());
    String wanted = from.hostnameOf(next.source());
    if (!wanted.equals(name)) {
      throw new InvalidGraphException(
          from.place(),
          "the graph would rename this host from \"%s\" to \"%s\"; restart Tend to do that"
              .formatted(name, wanted));
    }
  }

  /** This host's name under one of this feed's graphs. */
  public String hostnameOf(Graph graph) {
    return input.hostname().isEmpty() && graph.hostname().isPresent()
        ? graph.hostname().get()
        : hostname();
  }

  private InvalidGraphException broken(Throwable fault) {
    if (fault instanceof OutOfMemoryError) {
      return new InvalidGraphException(
          place(),
          "the graph does not fit in the JVM's limit of %d MiB; split it, or allow more, as in TEND_JAVA_OPTS=-Xmx8g"
              .formatted(Runtime.getRuntime().maxMemory() >> 20));
    }
    log.debug(FailureMessages.trace(fault));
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
    return givenOrSystemName(input.hostname());
  }

  public static String givenOrSystemName(Optional<String> given) {
    if (given.isPresent()) {
      return given.get();
    }
    try {
      return Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
    } catch (IOException noProc) {
      return "localhost";
    }
  }

  @Override
  public boolean isHostnameFixed() {
    return input.hostname().isPresent();
  }

  @Override
  public boolean noop() {
    return noop;
  }

  @Override
  public boolean isOnlyExamined() {
    return onlyExamined;
  }

  @Override
  public boolean watching() {
    return watching;
  }

  @Override
  public synchronized void signal() {
    signalled = true;
    guard.signal();
    notifyAll();
  }

  private synchronized void noteWrite() {
    if (ready && !writeBegan) {
      writeBegan = true;
      notifyAll();
    }
  }

  @Override
  public Subscription watch(Path path, PathWatches.Scope scope) throws IOException {
    return guard.watch(path, scope, inputSignal());
  }

  @Override
  public void declareInput(Path path) throws Failure {
    guard.declare(path);
  }

  @Override
  public byte[] readInput(Path file, int mostBytes) throws IOException {
    return guard.read(file, mostBytes);
  }

  @Override
  public Signal inputSignal() {
    return new Signal() {
      @Override
      public void changed() {
        signal();
      }

      @Override
      public void writing() {
        noteWrite();
      }

      @Override
      public void lost() {
        signal();
      }

      @Override
      public void degraded(String reason) {
        warnings.once(reason);
      }

      @Override
      public void failed(Failure failure) {
        fail("what the graph is made from can no longer be watched: " + failure.message());
      }
    };
  }

  @Override
  public synchronized void fail(String message) {
    fatal = message;
    notifyAll();
  }

  @Override
  public void pause(Optional<String> reason) {
    onPause.accept(this, reason);
  }

  @Override
  public Machine machine() {
    return machine;
  }

  @Override
  public World world() {
    return world;
  }

  @Override
  public Log log() {
    return log;
  }

  @Override
  public void close() {
    // The interrupt that ended the feed must not cut the GAPI's own cleaning up short.
    boolean interrupted = Thread.interrupted();
    try {
      if (source != null) {
        source.close();
      }
    } catch (Throwable fault) {
      log.warn("the GAPI failed to close: " + fault);
    }
    pause(Optional.empty());
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
