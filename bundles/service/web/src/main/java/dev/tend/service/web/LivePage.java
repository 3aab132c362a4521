package dev.tend.service.web;

import dev.tend.api.Failure;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.output.PlainText;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.control.view.OutcomeText;
import dev.tend.control.view.RoleText;
import dev.tend.control.view.RunOverview;
import dev.tend.control.view.StatusText;
import dev.tend.engine.Explanation;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.internal.InternalControl;
import dev.tend.engine.internal.WorldAdmin;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Keeps the run's recent events, and builds the page's JSON from them and the run's state. */
final class LivePage implements Observer {
  private static final int MAX_EVENTS = 100;

  private final InternalControl control;
  private final Supplier<List<HostStatus>> hosts;
  private final Supplier<List<String>> bundles;

  /** The newest first. */
  private final Deque<JsonObject> events = new ArrayDeque<>();

  /** Changes of the first pass are expected, so they do not count as recent. */
  private boolean firstPassDone;

  private final SequencedSet<ResourceId> recentlyChanged = new LinkedHashSet<>();

  LivePage(
      InternalControl control, Supplier<List<HostStatus>> hosts, Supplier<List<String>> bundles) {
    this.control = control;
    this.hosts = hosts;
    this.bundles = bundles;
  }

  String view(Map<String, String> query) throws Failure, InterruptedException {
    RunOverview overview = new RunOverview(control.status(), hosts.get(), Optional.empty(), 0);
    Status status = overview.status();
    Optional<Outline> graph =
        status.resources().isEmpty() ? Optional.empty() : Optional.of(control.graph());
    String selected = query.getOrDefault("selected", "");
    FoldedGraph folded =
        new FoldedGraph(
            status.resources(),
            graph.map(Outline::edges).orElse(List.of()),
            query.getOrDefault("filter", ""));
    folded.chooseShown(selected, recentlyChanged());
    return JsonWriter.toText(
        JsonObject.of(
            "graph", graph.map(Outline::name),
            "hostname", status.world().hostname(),
            "healthy", overview.healthy(),
            "summary", StatusText.summary(overview),
            "troubles", problems(status),
            "matches", folded.matches(),
            "nodes", folded.nodes(),
            "edges", folded.edges(),
            "selected", detail(status, selected),
            "events", events(),
            "plugins", status.plugins().stream().map(JsonViews::plugin).toList(),
            "bundles", bundles.get(),
            "hosts", hosts(overview)));
  }

  private static List<String> problems(Status status) {
    return Stream.of(
            status.error(),
            status.world().error().map(why -> "the World is unreachable: " + why),
            status.world().problem(),
            status.world().skippedExports(),
            status.held().map(held -> "removals are held: " + held.reason()))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<JsonObject> detail(Status status, String selected) throws InterruptedException {
    for (Status.Entry entry : status.resources()) {
      if (entry.outcome().id().toString().equals(selected)) {
        try {
          return Optional.of(detail(control.explain(entry.outcome().id())));
        } catch (Failure _) {
          // The resource has just left the graph.
          return Optional.of(detail(new Explanation(entry, Optional.empty(), List.of())));
        }
      }
    }
    return Optional.empty();
  }

  private static JsonObject detail(Explanation explanation) {
    Status.Entry entry = explanation.entry();
    Optional<Explanation.LastChange> last = explanation.lastChange();
    // A change that failed or was not made is newer than the last that was made.
    Outcome change =
        entry.outcome().diffs().isEmpty() && last.isPresent()
            ? last.get().outcome()
            : entry.outcome();
    return JsonObject.of("id", entry.outcome().id(), "state", FoldedGraph.stateOf(entry))
        .with("role", RoleText.of(entry.uses()))
        .with("error", StatusText.reason(entry))
        .with("output", entry.outcome().detail())
        .with("changed", last.map(it -> PlainText.time(it.at())))
        .with("diffs", change.diffs().stream().map(JsonViews::diff).toList())
        .with("waits", explanation.waitsFor());
  }

  /** The remote hosts, and then the others that the World knows. */
  private List<JsonObject> hosts(RunOverview overview) throws InterruptedException {
    Map<String, JsonObject> all = new LinkedHashMap<>();
    Status.WorldState world = overview.status().world();
    all.put(world.hostname(), host(world.hostname(), overview.status().healthy(), "this host"));
    for (HostStatus host : overview.hosts()) {
      String text = PlainText.word(host.state()) + ": " + host.summary();
      all.put(host.name(), host(host.name(), host.healthy(), text));
    }
    try {
      if (!world.name().equals(WorldChoice.LOCAL.name()) && world.error().isEmpty()) {
        for (WorldAdmin.Host host : control.world().hosts()) {
          String text = host.connected() ? "connected" : "not connected";
          all.putIfAbsent(host.name(), host(host.name(), host.connected(), text));
        }
      }
    } catch (Failure _) {
      // The page's next request lists the World's error among the problems.
    }
    return List.copyOf(all.values());
  }

  private static JsonObject host(String name, boolean healthy, String text) {
    return JsonObject.of("name", name, "well", healthy, "text", text);
  }

  private synchronized List<ResourceId> recentlyChanged() {
    return List.copyOf(recentlyChanged.reversed());
  }

  private synchronized List<JsonObject> events() {
    return List.copyOf(events);
  }

  private synchronized void addEvent(String sort, Optional<ResourceId> resource, String text) {
    events.addFirst(
        JsonObject.of("at", Instant.now(), "sort", sort, "resource", resource, "text", text));
    if (events.size() > MAX_EVENTS) {
      events.removeLast();
    }
    if (firstPassDone && resource.isPresent()) {
      recentlyChanged.addLast(resource.get());
      if (recentlyChanged.size() > FoldedGraph.MAX_RECENT) {
        recentlyChanged.removeFirst();
      }
    }
  }

  @Override
  public void log(Level level, String origin, String message) {
    if (level == Level.WARN) {
      addEvent("pending", Optional.empty(), origin.isEmpty() ? message : origin + ": " + message);
    }
  }

  @Override
  public void switched(Outline graph) {
    addEvent("", Optional.empty(), "loaded " + OutcomeCounts.describe(graph));
  }

  @Override
  public void rejected(List<Problem> problems) {
    addEvent("failed", Optional.empty(), "a new graph was refused: " + problems.getFirst());
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.result() != Outcome.Result.UNCHANGED) {
      String sort =
          outcome.result() == Outcome.Result.FAILED ? "failed" : outcome.noop() ? "drifted" : "ok";
      addEvent(sort, Optional.of(outcome.id()), OutcomeText.of(outcome));
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    addEvent("pending", Optional.of(failure.id()), OutcomeText.of(failure) + "; trying again");
  }

  @Override
  public synchronized void converged(Status status) {
    firstPassDone = true;
  }
}
