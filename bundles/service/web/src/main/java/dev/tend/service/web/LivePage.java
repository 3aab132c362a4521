package dev.tend.service.web;

import dev.tend.api.Failure;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.control.spi.MonitoringServer;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.JsonViews;
import dev.tend.control.view.OutcomeCounts;
import dev.tend.control.view.OutcomeText;
import dev.tend.control.view.RunOverview;
import dev.tend.control.view.StatusText;
import dev.tend.engine.Explanation;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.WorldAdmin;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.stream.Stream;

/** Notes what happens, and makes of that and the engine's state what the page shows. */
final class LivePage implements MonitoringServer {
  private static final int MAX_EVENTS = 100;

  private record Event(Instant at, String sort, Optional<ResourceId> resource, String text) {}

  private final InnerControl control;
  private final Supplier<List<HostStatus>> hosts;
  private final Supplier<List<String>> bundles;
  private final LivePageServer server;

  /** The newest first. */
  private final Deque<Event> events = new ArrayDeque<>();

  /** Whether the first pass is over, in which every change is ordinary. */
  private boolean firstPassDone;

  private final SequencedSet<ResourceId> recentlyChanged = new LinkedHashSet<>();

  LivePage(
      InetSocketAddress address,
      InnerControl control,
      Supplier<List<HostStatus>> hosts,
      Supplier<List<String>> bundles)
      throws IOException {
    this.control = control;
    this.hosts = hosts;
    this.bundles = bundles;
    server = LivePageServer.listen(address, this::view);
  }

  private String view(Map<String, String> query) throws Failure, InterruptedException {
    RunOverview overview = new RunOverview(control.status(), hosts.get(), Optional.empty(), 0);
    Status status = overview.status();
    Optional<Outline> graph =
        status.resources().isEmpty() ? Optional.empty() : Optional.of(control.graph());
    String selected = query.getOrDefault("selected", "");
    FoldedGraph picture =
        new FoldedGraph(
            status.resources(),
            graph.map(Outline::edges).orElse(List.of()),
            query.getOrDefault("filter", ""));
    picture.chooseShown(selected, recentlyChanged());
    return JsonViews.of(
        JsonViews.object(
            "graph", graph.map(Outline::name),
            "hostname", status.world().hostname(),
            "healthy", overview.healthy(),
            "summary", StatusText.summary(overview),
            "troubles", problems(status),
            "matches", picture.matches(),
            "nodes", picture.nodes(),
            "edges", picture.edges(),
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

  private Optional<Map<String, Object>> detail(Status status, String selected)
      throws InterruptedException {
    for (Status.Entry entry : status.resources()) {
      if (entry.outcome().id().toString().equals(selected)) {
        try {
          return Optional.of(detail(control.explain(entry.outcome().id())));
        } catch (Failure onItsWayOut) {
          return Optional.of(detail(new Explanation(entry, Optional.empty(), List.of())));
        }
      }
    }
    return Optional.empty();
  }

  private static Map<String, Object> detail(Explanation explanation) {
    Status.Entry entry = explanation.entry();
    Optional<Explanation.LastChange> last = explanation.lastChange();
    // A change that failed or is held back is newer than the last that was made.
    Outcome change =
        entry.outcome().diffs().isEmpty() && last.isPresent()
            ? last.get().outcome()
            : entry.outcome();
    return JsonViews.object(
        "id", entry.outcome().id().toString(),
        "state", FoldedGraph.stateOf(entry),
        "error", StatusText.reason(entry),
        "output", entry.outcome().detail(),
        "changed", last.map(it -> it.at().truncatedTo(ChronoUnit.SECONDS).toString()),
        "diffs", change.diffs().stream().map(JsonViews::diff).toList(),
        "waits", explanation.waitsFor());
  }

  /** The remote hosts, and then the others that the World knows. */
  private List<Map<String, Object>> hosts(RunOverview overview) throws InterruptedException {
    Map<String, Map<String, Object>> all = new LinkedHashMap<>();
    Status.WorldState world = overview.status().world();
    all.put(world.hostname(), host(world.hostname(), overview.status().healthy(), "this host"));
    for (HostStatus host : overview.hosts()) {
      all.put(
          host.name(),
          host(host.name(), host.healthy(), JsonViews.word(host.state()) + ": " + host.summary()));
    }
    try {
      if (!world.name().equals(WorldChoice.LOCAL.name()) && world.error().isEmpty()) {
        for (WorldAdmin.Host host : control.world().hosts()) {
          all.putIfAbsent(
              host.name(),
              host(
                  host.name(), host.connected(), host.connected() ? "connected" : "not connected"));
        }
      }
    } catch (Failure _) {
      // The next look finds the World among the troubles.
    }
    return List.copyOf(all.values());
  }

  private static Map<String, Object> host(String name, boolean well, String text) {
    return JsonViews.object("name", name, "well", well, "text", text);
  }

  private synchronized List<ResourceId> recentlyChanged() {
    return List.copyOf(recentlyChanged.reversed());
  }

  private synchronized List<Map<String, Object>> events() {
    List<Map<String, Object>> all = new ArrayList<>();
    for (Event event : events) {
      all.add(
          JsonViews.object(
              "at",
              event.at.toString(),
              "sort",
              event.sort,
              "resource",
              event.resource.map(Object::toString),
              "text",
              event.text));
    }
    return all;
  }

  private synchronized void addEvent(String sort, Optional<ResourceId> resource, String text) {
    events.addFirst(new Event(Instant.now(), sort, resource, text));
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

  @Override
  public String path() {
    return server.path();
  }

  @Override
  public int port() {
    return server.port();
  }

  @Override
  public void close() {
    server.close();
  }
}
