package dev.tend.engine.session;

import dev.tend.api.kind.Context;
import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Output;
import dev.tend.api.kind.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A kind whose checks the test supplies, by the name of the resource. */
public final class ScriptedKind implements Resource<ScriptedKind.Spec> {
  public record Spec(Optional<String> text) {}

  interface Check {
    Finding of(Spec want, Context context) throws Exception;
  }

  final Map<String, Check> checks = new ConcurrentHashMap<>();

  @Override
  public Finding check(Spec want, Context context) throws Exception {
    return checks.getOrDefault(context.id().name(), (_, _) -> Finding.inOrder()).of(want, context);
  }

  @Override
  public List<Output> outputs() {
    return List.of(new Output("result", "What it made.", Output.Storage.KEPT));
  }
}
