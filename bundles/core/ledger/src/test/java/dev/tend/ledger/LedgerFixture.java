package dev.tend.ledger;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Plan;
import dev.tend.engine.Removals;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.embed.EmbeddedEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** The real engine and the real ledger, with a {@link SlotKind} and a graph that the test edits. */
final class LedgerFixture implements AutoCloseable {
  final SlotKind board = new SlotKind();
  final Map<String, Declaration> resources = new ConcurrentSkipListMap<>();
  final List<Edge> edges = new CopyOnWriteArrayList<>();
  String source = "site";
  private final EmbeddedEngine embedded;
  private final Path prefix;

  LedgerFixture(Path prefix) {
    this.prefix = prefix;
    embedded =
        EmbeddedEngine.builder()
            .kind("slot", board)
            .gapi(
                "test",
                context -> {
                  context.signal();
                  return () -> new Graph("test", List.copyOf(resources.values()), edges);
                })
            .build();
  }

  static ResourceId id(String name) {
    return new ResourceId("slot", name);
  }

  LedgerFixture declare(String name, Map<String, ?> fields, boolean undo) {
    resources.put(
        name,
        new Declaration(
            id(name),
            Value.Mapping.of(fields),
            Value.Mapping.of(Map.of("reverse", undo)),
            Place.NOWHERE));
    return this;
  }

  LedgerFixture declare(String... names) {
    Stream.of(names).forEach(name -> declare(name, Map.of("text", "new"), true));
    return this;
  }

  LedgerFixture edge(String from, String to, Edge.Type type) {
    edges.add(new Edge(id(from), id(to), type, Place.NOWHERE));
    return this;
  }

  LedgerFixture drop(String... names) {
    for (String name : names) {
      resources.remove(name);
      edges.removeIf(edge -> edge.from().equals(id(name)) || edge.to().equals(id(name)));
    }
    return this;
  }

  private Input input() {
    return new Input(Optional.of("test"), List.of(source), Optional.empty());
  }

  private Settings once() {
    board.log.clear();
    return Settings.of(prefix, Settings.Mode.ONCE);
  }

  Status apply() throws Exception {
    return apply(Removals.DEFAULT);
  }

  Status apply(Removals removals) throws Exception {
    return embedded
        .engine()
        .prepare(input(), once().withRemovals(removals), new Observer() {})
        .execute();
  }

  Plan plan() throws Exception {
    return embedded.engine().plan(input(), once(), new Observer() {});
  }

  Status apply(Value.Mapping saved) throws Exception {
    return embedded.engine().prepareSaved(saved, once(), new Observer() {}).execute();
  }

  Run prepareToStay(Removals removals) throws Failure {
    return embedded
        .engine()
        .prepare(
            input(),
            Settings.of(prefix, Settings.Mode.FOLLOW).withRemovals(removals),
            new Observer() {});
  }

  @Override
  public void close() {
    embedded.close();
  }
}
