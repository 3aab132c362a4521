package dev.tend.engine;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Resource;
import dev.tend.api.machine.Machine;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.KindRegistry;
import dev.tend.engine.compile.CompileMode;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.GraphCompiler;
import dev.tend.engine.compile.KnownExports;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds a graph for a test. Each resource is on a line of its own in "site.yaml". */
public final class TestGraph implements KindRegistry {
  private final Map<String, InstalledKind<?>> kinds = new HashMap<>();
  private final List<Declaration> resources = new ArrayList<>();
  private final List<Edge> edges = new ArrayList<>();

  public final List<Declaration> exports = new ArrayList<>();
  public final List<Collect> collects = new ArrayList<>();
  public final List<Sharing.Gap> gaps = new ArrayList<>();
  public KnownExports knownExports = KnownExports.none("here");

  public TestGraph() {
    kinds.put("thing", ThingKind.INSTALLED);
  }

  public static ResourceId id(String name) {
    return ResourceId.parse(name).orElseGet(() -> new ResourceId("thing", name));
  }

  public static Value.Reference output(String name, String output) {
    return new Value.Reference(id(name), output, Place.NOWHERE);
  }

  public <S extends Record> TestGraph kind(String name, Resource<S> resource) {
    kinds.put(name, new InstalledKind<>(name, resource));
    return this;
  }

  public TestGraph add(String... names) {
    for (String name : names) {
      add(name, Map.of());
    }
    return this;
  }

  public TestGraph add(String name, Map<String, ?> fields) {
    return add(name, fields, Map.of());
  }

  public TestGraph add(String name, Map<String, ?> fields, Map<String, ?> meta) {
    Place place = new Place("site.yaml", resources.size() + 1, 1);
    resources.add(
        new Declaration(id(name), Value.Mapping.of(fields), Value.Mapping.of(meta), place));
    return this;
  }

  public TestGraph edge(String from, String to) {
    return edge(from, to, Edge.Type.PLAIN);
  }

  public TestGraph notifies(String from, String to) {
    return edge(from, to, Edge.Type.NOTIFY);
  }

  public TestGraph edge(String from, String to, Edge.Type type) {
    edges.add(new Edge(id(from), id(to), type, Place.NOWHERE));
    return this;
  }

  public Graph graph() {
    return new Graph(
        "test",
        Optional.empty(),
        resources,
        edges,
        new Sharing(exports, collects, Optional.empty(), gaps));
  }

  public CompiledGraph compile() {
    try {
      return GraphCompiler.compile(graph(), this, knownExports, CompileMode.RUN);
    } catch (InvalidGraphException | InterruptedException e) {
      throw new AssertionError(e.getMessage(), e);
    }
  }

  /** The messages that the graph is refused with; none if it is valid. */
  public List<String> problems() {
    try {
      GraphCompiler.compile(graph(), this, knownExports, CompileMode.VALIDATE);
      return List.of();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    } catch (InvalidGraphException e) {
      return e.problems().stream().map(Problem::message).toList();
    }
  }

  /** The graph as it was compiled before, bound to the kinds that this has now. */
  public CompiledGraph rebind(CompiledGraph before) {
    try {
      return GraphCompiler.rebind(before, this, knownExports);
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  public TestGraph withoutKind(String name) {
    kinds.remove(name);
    return this;
  }

  @Override
  public boolean isCurrent(InstalledKind<?> kind) {
    return kinds.containsValue(kind);
  }

  @Override
  public Machine machine() {
    return (Machine)
        Proxy.newProxyInstance(
            Machine.class.getClassLoader(),
            new Class<?>[] {Machine.class},
            (_, method, _) -> {
              throw new AssertionError("a sketch has no " + method.getName());
            });
  }

  @Override
  public Set<String> names() {
    return kinds.keySet();
  }

  @Override
  public Optional<InstalledKind<?>> find(String name) {
    return Optional.ofNullable(kinds.get(name));
  }
}
