package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.tend.api.Log;
import dev.tend.api.Signal;
import dev.tend.api.gapi.GapiContext;
import dev.tend.api.gapi.GraphSource;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Value;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.World;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;

/** A folder with a graph in it, and the engine's side of the GAPI. */
abstract class GraphFolderFixture implements GapiContext {
  @TempDir Path folder;
  final List<String> flags = new ArrayList<>();
  final List<String> warnings = new ArrayList<>();
  final AtomicInteger signals = new AtomicInteger();
  final FakeWorld world = new FakeWorld();
  String graphFile = "g.yaml";
  boolean hostnameIsFixed;

  Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  Graph load() throws Exception {
    try (GraphSource source = new YamlGapi().open(this)) {
      return source.graph();
    }
  }

  Graph load(String text) throws Exception {
    write(graphFile, text);
    return load();
  }

  InvalidGraphException refusal() {
    return assertThatExceptionOfType(InvalidGraphException.class).isThrownBy(this::load).actual();
  }

  /** The problems of a graph, one a line, with paths relative to the folder. */
  String problems(String text) throws IOException {
    write(graphFile, text);
    return problems();
  }

  String problems() {
    return refusal().getMessage().replace(folder + "/", "");
  }

  /** A graph of one resource with one field, whose value starts at 5:12. */
  static String withValue(String vars, String value) {
    return "graph: g\nresources:\n  noop:\n  - name: a\n    value: %s\nvars: %s\n"
        .formatted(value, vars);
  }

  Value valueOf(String vars, String value) throws Exception {
    return field(load(withValue(vars, value)), 0, "value");
  }

  static Value field(Graph graph, int resource, String key) {
    return graph.resources().get(resource).fields().get(key).orElseThrow();
  }

  static List<String> ids(Graph graph) {
    return graph.resources().stream().map(resource -> resource.id().toString()).toList();
  }

  static List<String> edges(Graph graph) {
    return graph.edges().stream().map(e -> e.from() + " " + e.type() + " " + e.to()).toList();
  }

  @Override
  public List<String> arguments() {
    List<String> arguments = new ArrayList<>(flags);
    arguments.addFirst(folder.resolve(graphFile).toString());
    return arguments;
  }

  @Override
  public String hostname() {
    return "here";
  }

  @Override
  public boolean isHostnameFixed() {
    return hostnameIsFixed;
  }

  @Override
  public boolean noop() {
    return false;
  }

  @Override
  public boolean watching() {
    return false;
  }

  @Override
  public void signal() {
    signals.incrementAndGet();
  }

  @Override
  public Signal inputSignal() {
    return Signal.of(this::signal);
  }

  @Override
  public void fail(String message) {
    throw new AssertionError(message);
  }

  @Override
  public void declareInput(Path path) {}

  @Override
  public byte[] readInput(Path file, int mostBytes) throws IOException {
    return Files.readAllBytes(file);
  }

  @Override
  public Machine machine() {
    throw new AssertionError("this graph should not need the machine");
  }

  @Override
  public World world() {
    return world;
  }

  @Override
  public Log log() {
    return new Log() {
      @Override
      public void debug(String message) {}

      @Override
      public void info(String message) {}

      @Override
      public void warn(String message) {
        warnings.add(message);
      }
    };
  }
}
