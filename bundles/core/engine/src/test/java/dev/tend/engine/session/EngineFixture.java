package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Action;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Finding;
import dev.tend.engine.Control;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Run;
import dev.tend.engine.Settings;
import dev.tend.engine.Status;
import dev.tend.engine.TestGraph;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** A run that stays, on a thread of its own, with the kind "thing" and the GAPI "test". */
final class EngineFixture implements AutoCloseable {
  final ScriptedKind kind = new ScriptedKind();
  final ReplaceablePlugins plugins = new ReplaceablePlugins();
  final MemoryLedger ledger = new MemoryLedger();
  final TestGraph testGraph = new TestGraph();
  private Run run;
  private Future<Status> ending;

  EngineFixture() {
    plugins.kinds.put("thing", kind);
    plugins.gapis.put("test", gapiOf(testGraph));
  }

  static Gapi gapiOf(TestGraph testGraph) {
    return context -> {
      context.signal();
      return testGraph::graph;
    };
  }

  static Input input(String gapi) {
    return new Input(Optional.of(gapi), List.of(), Optional.empty());
  }

  static Change change(Action action) {
    return Finding.change(Diff.of("text", "old", "new"), action);
  }

  Control start(Path prefix) throws Failure {
    run =
        new LocalEngine(plugins, null, _ -> ledger, null)
            .prepare(input("test"), Settings.of(prefix, Settings.Mode.FOLLOW), new Observer() {});
    FutureTask<Status> task = new FutureTask<>(run::execute);
    ending = task;
    Thread.ofPlatform().daemon().start(task);
    return run.control();
  }

  /** The resource once the run has converged. */
  Status.Entry settled(String name) throws Exception {
    return run.control().awaitConverged().resources().stream()
        .filter(entry -> entry.outcome().id().equals(TestGraph.id(name)))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void close() throws InterruptedException, ExecutionException {
    if (run != null) {
      run.abandon();
      var _ = ending.get();
    }
  }
}
