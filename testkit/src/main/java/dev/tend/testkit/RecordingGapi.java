package dev.tend.testkit;

import static java.util.function.Predicate.not;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.engine.Input;
import dev.tend.engine.Settings;
import dev.tend.engine.embed.EmbeddedEngine;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Wraps a GAPI, and records its signals, its graphs and its closing. */
final class RecordingGapi implements Gapi {
  static final String NO_SIGNAL_MESSAGE = "it did not signal that it is ready, or gave no graph";
  private static final String NAME = "contract";

  private final Gapi gapi;
  private final List<String> arguments;
  private final Duration patience;
  private final AtomicInteger signals = new AtomicInteger();
  private final EventQueue<Graph> graphs;
  private final EventQueue<GraphSource> closed;

  RecordingGapi(Gapi gapi, List<String> arguments, Duration patience) {
    this.gapi = gapi;
    this.arguments = arguments;
    this.patience = patience;
    graphs = new EventQueue<>(patience);
    closed = new EventQueue<>(patience);
  }

  EmbeddedEngine.Builder addTo(EmbeddedEngine.Builder plugins) {
    return plugins.gapi(NAME, this);
  }

  Input input() {
    return new Input(Optional.of(NAME), arguments, Optional.empty());
  }

  /** The engine has no kinds, so every resource waits and the machine is left alone. */
  BackgroundRun follow(Path prefix) throws Failure {
    Settings settings = Settings.of(prefix, Settings.Mode.FOLLOW);
    return new BackgroundRun(addTo(EmbeddedEngine.builder()), input(), settings, patience);
  }

  int signals() {
    return signals.get();
  }

  void awaitAnotherGraph() throws InterruptedException {
    Graph first = graphs.await(_ -> true, NO_SIGNAL_MESSAGE);
    var _ = graphs.await(not(first::equals), "the change was not signalled, or gave no new graph");
  }

  void awaitClose() throws InterruptedException {
    var _ = closed.await(_ -> true, "close did not return, or threw");
  }

  @Override
  public GraphSource open(GapiContext context) throws InvalidGraphException {
    GraphSource source = gapi.open(counting(context));
    return new GraphSource() {
      @Override
      public Graph graph() throws InvalidGraphException, InterruptedException {
        Graph graph = source.graph();
        graphs.add(graph);
        return graph;
      }

      @Override
      public void close() {
        source.close();
        closed.add(source);
      }
    };
  }

  private Signal counting(Signal signal) {
    InvocationHandler handler =
        (_, method, values) -> {
          signals.incrementAndGet();
          return method.invoke(signal, values);
        };
    Class<?>[] types = {Signal.class};
    return (Signal) Proxy.newProxyInstance(Signal.class.getClassLoader(), types, handler);
  }

  /** It is a proxy, so that methods which the context gains later are passed on too. */
  private GapiContext counting(GapiContext context) {
    InvocationHandler handler =
        (proxy, method, values) -> {
          if (method.isDefault()) {
            // It runs on the proxy, so that the signals of GapiContext.watch are counted too.
            return InvocationHandler.invokeDefault(proxy, method, values);
          }
          if (method.getName().equals("signal")) {
            signals.incrementAndGet();
          }
          if (method.getName().equals("inputSignal")) {
            return counting(context.inputSignal());
          }
          try {
            return method.invoke(context, values);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        };
    Class<?>[] types = {GapiContext.class};
    return (GapiContext) Proxy.newProxyInstance(GapiContext.class.getClassLoader(), types, handler);
  }
}
