package dev.tend.control.view;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Diff;
import dev.tend.api.kind.Output;
import dev.tend.engine.KindReference;
import dev.tend.engine.LockHolder;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.Plan;
import dev.tend.engine.Status;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The objects that {@code --json} prints. Keys may be added, but those here are kept for ever. */
public final class JsonViews {
  private JsonViews() {}

  /** An object that another process has printed, to be passed on as it is. */
  static final class Verbatim {
    private final String text;

    private Verbatim(String text) {
      this.text = text;
    }

    /** Gives nothing unless the text is one object. */
    static Optional<Verbatim> of(String text) {
      try (JsonParser parser = new JsonFactory().createParser(text)) {
        boolean one =
            parser.nextToken() == JsonToken.START_OBJECT
                && parser.skipChildren().nextToken() == null;
        return one ? Optional.of(new Verbatim(text)) : Optional.empty();
      } catch (IOException malformed) {
        return Optional.empty();
      }
    }
  }

  public static String ofRun(Status status, boolean noop, List<HostStatus> hosts) {
    Map<String, Object> object =
        run(status, noop, status.resources().stream().map(JsonViews::resource).toList());
    if (!hosts.isEmpty()) {
      object.put("healthy", status.healthy() && HostStatus.allHealthy(hosts));
      object.put("hosts", RemoteHostsView.toJson(hosts));
    }
    return of(object);
  }

  /** It has the keys of a run under noop. */
  public static String ofPlan(Plan plan, boolean needsApproval) {
    Map<String, Object> object =
        run(plan.status(), true, plan.entries().stream().map(JsonViews::planned).toList());
    object.put(
        "exports",
        plan.exports().stream()
            .map(one ->
                object(
                    "kind", one.id().kind(), "name", one.id().name(), "action", word(one.verb())))
            .toList());
    object.put("needs_approval", needsApproval);
    object.put("operations", plan.operations().stream().map(JsonViews::operation).toList());
    return of(object);
  }

  private static Map<String, Object> planned(Plan.Entry entry) {
    Status.State state =
        switch (entry.outcome().result()) {
          case FAILED -> Status.State.FAILED;
          case SKIPPED -> Status.State.BLOCKED;
          case UNCHANGED -> Status.State.OK;
          case CHANGED, UNKNOWN ->
              entry.outcome().always() ? Status.State.OK : Status.State.DRIFTED;
        };
    Map<String, Object> object = resource(new Status.Entry(state, entry.outcome(), false));
    object.put("withheld", entry.withheld() && entry.outcome().verb().isPresent());
    return object;
  }

  private static Map<String, Object> operation(Plan.Operation operation) {
    return object(
        "work", word(operation.work()),
        "label", operation.label(),
        "resource_index", operation.entry().stream().boxed().findFirst(),
        "after", operation.after());
  }

  private static Map<String, Object> run(Status status, boolean noop, List<?> resources) {
    return object(
        "noop",
        noop,
        "converged",
        status.converged(),
        "healthy",
        status.healthy(),
        "error",
        status.error(),
        "resources",
        resources,
        "hosts",
        List.of(),
        "held",
        status.held().map(JsonViews::held),
        "world",
        world(status.world()));
  }

  private static Map<String, Object> held(Status.Held held) {
    return object(
        "resources", held.resources().stream().map(JsonViews::id).toList(),
        "reason", held.reason(),
        "approvable", held.approvable());
  }

  private static Map<String, Object> world(Status.WorldState world) {
    return object(
        "name", world.name(),
        "hostname", world.hostname(),
        "error", world.error(),
        "problem", world.problem(),
        "skipped", world.skipped(),
        "locks",
            object(
                "held",
                world.locks(),
                "awaited",
                world.awaitedLocks(),
                "holders",
                world.lockHolders().stream().map(JsonViews::holder).toList()));
  }

  private static Map<String, Object> holder(LockHolder holder) {
    return object(
        "lock", holder.lock(),
        "host", holder.host(),
        "since", holder.since().map(Object::toString),
        "reason", holder.reason(),
        "connected", holder.connected());
  }

  private static Map<String, Object> resource(Status.Entry entry) {
    Outcome outcome = entry.outcome();
    boolean removed =
        outcome.result() == Outcome.Result.CHANGED
            && outcome.verb().equals(Optional.of(Change.Verb.REMOVE));
    return object(
        "kind", outcome.id().kind(),
        "name", outcome.id().name(),
        "action", outcome.verb().map(JsonViews::word).orElse("none"),
        "result", removed ? "removed" : word(outcome.result()),
        "state", word(entry.state()),
        "noop", outcome.noop(),
        "diffs", outcome.diffs().stream().map(JsonViews::diff).toList(),
        "error", Optional.of(outcome.reason()).filter(text -> !text.isEmpty() && !outcome.spared()),
        "spared", Optional.of(outcome.reason()).filter(_ -> outcome.spared()),
        "restores", outcome.restores(),
        "detail", Optional.of(outcome.detail()).filter(text -> !text.isEmpty()));
  }

  public static Map<String, Object> diff(Diff diff) {
    Map<String, Object> object =
        object("field", diff.field(), "found", diff.found(), "wanted", diff.wanted());
    diff.texts().ifPresent(texts -> object.put("unified", UnifiedDiff.of(texts)));
    return object;
  }

  /** A run that never began. It has the keys of any other, so that one reader serves for both. */
  public static String ofRefusedRun(List<Problem> problems, boolean noop) {
    return with(
        object(
            "noop",
            noop,
            "converged",
            false,
            "healthy",
            false,
            "resources",
            List.of(),
            "hosts",
            List.of(),
            "held",
            Optional.empty(),
            "world",
            Optional.empty()),
        problems);
  }

  public static String ofStatus(RunOverview overview) {
    Status status = overview.status();
    return of(
        object(
            "gapi", Optional.of(status.gapi()).filter(name -> !name.isEmpty()),
            "converged", status.converged(),
            "healthy", overview.healthy(),
            "error", status.error(),
            "waiting", status.waiting(),
            "resources", status.resources().stream().map(JsonViews::resourceState).toList(),
            "hosts", RemoteHostsView.toJson(overview.hosts()),
            "web", overview.livePageUrl(),
            "dropped_log_lines", overview.droppedLogLines(),
            "held", status.held().map(JsonViews::held),
            "pauses", status.pauses().stream().map(JsonViews::pause).toList(),
            "plugins", status.plugins().stream().map(JsonViews::plugin).toList(),
            "world", world(status.world())));
  }

  /** No Tend answered. It has the keys of any status. */
  public static String ofNoStatus(List<Problem> problems) {
    return with(
        object(
            "gapi", Optional.empty(),
            "converged", false,
            "healthy", false,
            "resources", List.of(),
            "held", Optional.empty(),
            "hosts", List.of(),
            "web", Optional.empty(),
            "dropped_log_lines", 0,
            "pauses", List.of(),
            "plugins", List.of(),
            "world", Optional.empty()),
        problems);
  }

  private static Map<String, Object> resourceState(Status.Entry entry) {
    return object(
        "kind", entry.outcome().id().kind(),
        "name", entry.outcome().id().name(),
        "state", word(entry.state()),
        "paused", entry.paused(),
        "error", Optional.of(StatusText.reason(entry)).filter(text -> !text.isEmpty()));
  }

  private static Map<String, Object> pause(Pause pause) {
    return object(
        "resource", pause.resource().map(Object::toString),
        "until", pause.until().map(Object::toString),
        "reason", pause.reason());
  }

  public static Map<String, Object> plugin(Status.Plugin plugin) {
    return object(
        "file", plugin.file(),
        "bundle", plugin.bundle(),
        "kinds", plugin.kinds(),
        "gapis", plugin.gapis(),
        "notes", plugin.notes(),
        "error", plugin.error());
  }

  public static String ofValidation(List<Problem> problems) {
    return with(object("valid", problems.isEmpty()), problems);
  }

  public static String ofProblems(List<Problem> problems) {
    return with(object(), problems);
  }

  private static String with(Map<String, Object> object, List<Problem> problems) {
    String error = problems.stream().map(Problem::toString).collect(Collectors.joining("\n"));
    object.put("error", Optional.of(error).filter(text -> !text.isEmpty()));
    object.put("problems", problems.stream().map(JsonViews::problem).toList());
    return of(object);
  }

  private static Map<String, Object> problem(Problem problem) {
    return object(
        "file", Optional.of(problem.place().file()).filter(file -> !file.isEmpty()),
        "line", Optional.of(problem.place().line()).filter(line -> line > 0),
        "column", Optional.of(problem.place().column()).filter(column -> column > 0),
        "message", problem.message());
  }

  public static String ofGraph(Outline graph) {
    return of(
        object(
            "graph", graph.name(),
            "resources", graph.resources().stream().map(JsonViews::id).toList(),
            "edges", graph.edges().stream().map(JsonViews::edge).toList()));
  }

  private static Map<String, Object> id(ResourceId id) {
    return object("kind", id.kind(), "name", id.name());
  }

  private static Map<String, Object> edge(Outline.Arrow edge) {
    return object(
        "from", edge.from().toString(),
        "to", edge.to().toString(),
        "notify", edge.notifies(),
        "auto", edge.auto());
  }

  public static String ofKinds(List<KindReference> kinds, List<KindReference.Field> meta) {
    return of(
        object(
            "kinds", kinds.stream().map(JsonViews::kind).toList(),
            "meta", meta.stream().map(JsonViews::field).toList()));
  }

  private static Map<String, Object> kind(KindReference kind) {
    return object(
        "name", kind.name(),
        "doc", kind.doc(),
        "fields", kind.fields().stream().map(JsonViews::field).toList(),
        "outputs", kind.outputs().stream().map(JsonViews::output).toList());
  }

  private static Map<String, Object> field(KindReference.Field field) {
    return object(
        "name", field.name(),
        "type", field.type(),
        "required", field.required(),
        "default", field.defaultValue(),
        "doc", field.doc());
  }

  private static Map<String, Object> output(Output output) {
    return object(
        "name", output.name(),
        "doc", output.doc(),
        "secret", output.storage() == Output.Storage.SECRET);
  }

  public static String word(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Keys and values in turn, kept in that order. */
  public static Map<String, Object> object(Object... pairs) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put(pairs[i].toString(), pairs[i + 1]);
    }
    return object;
  }

  /** Writes maps, lists and scalars. An empty {@link Optional} is null. */
  public static String of(Object value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      write(value, json);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  private static void write(Object value, JsonGenerator json) throws IOException {
    if (value instanceof Map<?, ?> map) {
      json.writeStartObject();
      // Map.of has another order in every process.
      for (var entry : (map instanceof LinkedHashMap ? map : new TreeMap<>(map)).entrySet()) {
        json.writeFieldName(entry.getKey().toString());
        write(entry.getValue(), json);
      }
      json.writeEndObject();
    } else if (value instanceof List<?> list) {
      json.writeStartArray();
      for (Object item : list) {
        write(item, json);
      }
      json.writeEndArray();
    } else if (value instanceof Optional<?> optional && optional.isPresent()) {
      write(optional.get(), json);
    } else if (value instanceof Verbatim verbatim) {
      json.writeRawValue(verbatim.text);
    } else {
      json.writeObject(value instanceof Optional<?> ? null : value);
    }
  }
}
