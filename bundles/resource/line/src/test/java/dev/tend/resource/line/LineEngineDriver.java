package dev.tend.resource.line;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.engine.Input;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Removals;
import dev.tend.engine.Settings;
import dev.tend.engine.embed.EmbeddedEngine;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.stream.IntStream;

/** Applies and undoes {@code line} resources with a real engine and ledger. */
final class LineEngineDriver {
  private static final Removals DESTROY = new Removals(0, false, false, true);

  /** The warnings of all passes. */
  final List<String> warnings = new CopyOnWriteArrayList<>();

  boolean undoable = true;

  private final Settings settings;
  private List<Declaration> resources = List.of();

  LineEngineDriver(Path prefix) {
    settings = Settings.of(prefix, Settings.Mode.ONCE);
  }

  static Value secret(String text) {
    return new Value.Text(text, true, Place.NOWHERE);
  }

  Outcome apply(Map<String, ?> fields) throws Exception {
    Value.Mapping meta = Value.Mapping.of(Map.of("reverse", undoable));
    ResourceId id = new ResourceId("line", "a");
    resources = List.of(new Declaration(id, Value.Mapping.of(fields), meta, Place.NOWHERE));
    return pass(settings, false);
  }

  /** Adds this many lines to the file, each by a resource of its own. */
  void applyMany(Path file, int count) throws Exception {
    resources =
        IntStream.range(0, count)
            .mapToObj(
                n -> Declaration.of("line", "l" + n, Map.of("file", file, "content", "ours " + n)))
            .toList();
    var _ = pass(settings, false);
  }

  Outcome undo() throws Exception {
    return pass(settings.withRemovals(DESTROY), false);
  }

  Outcome planUndo() throws Exception {
    return pass(settings.withRemovals(DESTROY), true);
  }

  private Outcome pass(Settings how, boolean plan) throws Exception {
    List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    Observer observer =
        new Observer() {
          @Override
          public void finished(Outcome outcome) {
            outcomes.add(outcome);
          }

          @Override
          public void log(Level level, String origin, String message) {
            if (level == Level.WARN) {
              warnings.add(message);
            }
          }
        };
    Gapi gapi =
        context -> {
          context.signal();
          return () -> new Graph("test", resources, List.of());
        };
    try (EmbeddedEngine tend =
        EmbeddedEngine.builder().kind("line", new LineKind()).gapi("test", gapi).build()) {
      Input input = Input.of("test");
      var status =
          plan
              ? tend.engine().plan(input, how, observer).status()
              : tend.engine().prepare(input, how, observer).execute();
      assertThat(status.error()).isEmpty();
    }
    assertThat(outcomes).noneMatch(outcome -> outcome.result() == Outcome.Result.FAILED);
    return outcomes.getFirst();
  }
}
