package dev.tend.testkit;

import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tend.api.Failure;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import dev.tend.engine.Input;
import dev.tend.engine.Outcome;
import dev.tend.engine.Settings;
import dev.tend.engine.embed.EmbeddedEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The one resource that a kind's contract tries. Each run has a new engine and a new kind. */
final class ResourceUnderTest {
  private static final String GAPI = "contract";
  private static final Value.Mapping UNWATCHED = Value.Mapping.of(Map.of("poll", -1));

  final Sandbox sandbox;
  private final KindContract contract;
  private final Value.Mapping fields;

  ResourceUnderTest(KindContract contract, Path temporary) throws Exception {
    this.contract = contract;
    sandbox = new Sandbox(temporary, nameOf(contract.kind()));
    fields = Value.Mapping.of(contract.fields(sandbox));
  }

  static String nameOf(Resource<?> kind) {
    Kind name = kind.getClass().getAnnotation(Kind.class);
    if (name == null) {
      throw new AssertionError(kind.getClass().getName() + " needs the annotation @Kind");
    }
    return name.value();
  }

  static void requireInOrder(Outcome outcome, String fault) {
    assertTrue(
        outcome.result() == Outcome.Result.UNCHANGED || outcome.always(),
        () -> fault + ": " + outcome.diffs());
  }

  /** Opens the watch and checks, under noop. */
  Outcome check() throws Failure, InterruptedException {
    try (BackgroundRun run = start(Value.Mapping.EMPTY, true)) {
      return run.nextOutcome("the check did not end");
    }
  }

  void apply() throws Failure, InterruptedException {
    try (BackgroundRun run = startUnwatched()) {
      var _ = run.nextOutcome("the check and its action did not end");
    }
  }

  /** In this run, the only checks are the first and those that are asked for. */
  BackgroundRun startUnwatched() throws Failure {
    return start(UNWATCHED, false);
  }

  BackgroundRun startWatched() throws Failure {
    return start(Value.Mapping.EMPTY, false);
  }

  private BackgroundRun start(Value.Mapping meta, boolean noop) throws Failure {
    Declaration resource = new Declaration(sandbox.id(), fields, meta, Place.NOWHERE);
    Gapi gapi =
        context -> {
          context.signal();
          return () -> new Graph(GAPI, List.of(resource), List.of());
        };
    return BackgroundRun.start(
        EmbeddedEngine.builder().kind(sandbox.id().kind(), contract.kind()).gapi(GAPI, gapi),
        Input.of(GAPI),
        Settings.of(sandbox.prefix(), Settings.Mode.REPAIR).withNoop(noop),
        contract.patience());
  }
}
