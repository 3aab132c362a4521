package dev.tend.testkit;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.engine.Engine;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Removals;
import dev.tend.engine.Settings;
import dev.tend.engine.embed.EmbeddedEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A resource with {@code on_remove: undo}. Each pass has a new engine and a new kind. */
final class UndoableResourceUnderTest {
  private static final String GAPI = "contract";
  private static final Input INPUT = Input.of(GAPI);
  private static final Removals DESTROY = new Removals(0, false, false, true);

  final Sandbox sandbox;
  private final KindContract contract;
  private final Graph graph;
  private final Settings settings;

  UndoableResourceUnderTest(KindContract contract, Path temporary) throws Exception {
    this.contract = contract;
    sandbox = new Sandbox(temporary, ResourceUnderTest.nameOf(contract.kind()));
    Value.Mapping fields = Value.Mapping.of(contract.fields(sandbox));
    Value.Mapping meta = Value.Mapping.of(Map.of("reverse", true));
    Declaration resource = new Declaration(sandbox.id(), fields, meta, Place.NOWHERE);
    graph = new Graph(GAPI, List.of(resource), List.of());
    settings = Settings.of(sandbox.prefix(), Settings.Mode.ONCE);
  }

  void apply() {
    var _ = pass(settings, false);
  }

  List<Outcome> undo() {
    return pass(settings.withRemovals(DESTROY), false);
  }

  List<Outcome> planUndo() {
    return pass(settings.withRemovals(DESTROY), true);
  }

  void undoAndRestoreLedger() throws IOException {
    Path ledger = sandbox.prefix().resolve("ledger.db");
    Path copy = Files.copy(ledger, sandbox.prefix().resolveSibling("ledger"), COPY_ATTRIBUTES);
    var _ = undo();
    Files.move(copy, ledger, REPLACE_EXISTING);
  }

  private List<Outcome> pass(Settings how, boolean plan) {
    List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    Observer observer =
        new Observer() {
          @Override
          public void finished(Outcome outcome) {
            outcomes.add(outcome);
          }
        };
    Gapi gapi =
        context -> {
          context.signal();
          return () -> graph;
        };
    try (EmbeddedEngine tend =
        EmbeddedEngine.builder()
            .kind(sandbox.id().kind(), contract.kind())
            .gapi(GAPI, gapi)
            .build()) {
      Engine engine = tend.engine();
      assertTimeoutPreemptively(
              contract.patience(),
              () ->
                  plan
                      ? engine.plan(INPUT, how, observer).status()
                      : engine.prepare(INPUT, how, observer).execute())
          .error()
          .ifPresent(error -> {
            throw new AssertionError(error);
          });
    }
    outcomes.forEach(BackgroundRun::requireSuccess);
    return outcomes;
  }
}
