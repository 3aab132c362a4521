package dev.tend.service.web;

import dev.tend.api.Failure;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.cli.fleet.Exhibit;
import dev.tend.cli.show.HostStatus;
import dev.tend.cli.show.Json;
import dev.tend.cli.show.Overview;
import dev.tend.cli.show.StatusPages;
import dev.tend.cli.show.Tally;
import dev.tend.cli.show.Wording;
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
final class LivePage implements Exhibit {
  private static final int MOST_EVENTS = 100;

  private record Event(Instant at, String sort, Optional<ResourceId> resource, String text) {}

  private final InnerControl control;
  private final Supplier<List<HostStatus>> hosts;
  private final Supplier<List<String>> bundles;
  private final Server server;

  /** The newest first. */
  private final Deque<Event> events = new ArrayDeque<>();

  /** Whether the first pass is over, in which every change is ordinary. */
  private boolean settled;

  private final SequencedSet<ResourceId> lately = new LinkedHashSet<>();

  LivePage(
      InetSocketAddress address,
      InnerControl control,
      Supplier<List<HostStatus>> hosts,
      Supplier<List<String>> bundles)
      throws IOException {
    this.control = control;
    this.hosts = hosts;
    this.bundles = bundles;
    server = Server.listen(address, this::view);
  }

  private String view(Map<String, String> query) throws Failure, InterruptedException {
    Overview overview = new Overview(control.status(), hosts.get(), Optional.empty(), 0);
    Status status = overview.status();
    Optional<Outline> graph =
        status.resources().isEmpty() ? Optional.empty() : Optional.of(control.graph());
    String selected = query.getOrDefault("selected", "");
    Picture picture =
        new Picture(
            status.resources(),
            graph.map(Outline::edges).orElse(List.of()),
            query.getOrDefault("filter", ""));
    picture.choose(selected, lately());
    return Json.of(
        Json.object(
            "graph", graph.map(Outline::name),
            "hostname", status.world().hostname(),
            "healthy", overview.healthy(),
            "summary", StatusPages.summary(overview),
            "troubles", troubles(status),
            "matches", picture.matches(),
            "nodes", picture.nodes(),
            "edges", picture.edges(),
            "selected", detail(status, selected),
            "events", events(),
            "plugins", status.plugins().stream().map(Json::plugin).toList(),
            "bundles", bundles.get(),
            "hosts", hosts(overview)));
  }

  private static List<String> troubles(Status status) {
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
    return Json.object(
        "id", entry.outcome().id().toString(),
        "state", Picture.stateOf(entry),
        "error", StatusPages.reason(entry),
        "output", entry.outcome().detail(),
        "changed", last.map(it -> it.at().truncatedTo(ChronoUnit.SECONDS).toString()),
        "diffs", change.diffs().stream().map(Json::diff).toList(),
        "waits", explanation.waitsFor());
  }

  /** The remote hosts, and then the others that the World knows. */
  private List<Map<String, Object>> hosts(Overview overview) throws InterruptedException {
    Map<String, Map<String, Object>> all = new LinkedHashMap<>();
    Status.WorldState world = overview.status().world();
    all.put(world.hostname(), host(world.hostname(), overview.status().healthy(), "this host"));
    for (HostStatus host : overview.hosts()) {
      all.put(
          host.name(),
          host(host.name(), host.healthy(), Json.word(host.state()) + ": " + host.summary()));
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
    return Json.object("name", name, "well", well, "text", text);
  }

  private synchronized List<ResourceId> lately() {
    return List.copyOf(lately.reversed());
  }

  private synchronized List<Map<String, Object>> events() {
    List<Map<String, Object>> all = new ArrayList<>();
    for (Event event : events) {
      all.add(
          Json.object(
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

  private synchronized void note(String sort, Optional<ResourceId> resource, String text) {
    events.addFirst(new Event(Instant.now(), sort, resource, text));
    if (events.size() > MOST_EVENTS) {
      events.removeLast();
    }
    if (settled && resource.isPresent()) {
      lately.addLast(resource.get());
      if (lately.size() > Picture.MOST_LATELY) {
        lately.removeFirst();
      }
    }
  }

  @Override
  public void log(Level level, String origin, String message) {
    if (level == Level.WARN) {
      note("pending", Optional.empty(), origin.isEmpty() ? message : origin + ": " + message);
    }
  }

  @Override
  public void switched(Outline graph) {
    note("", Optional.empty(), "loaded " + Tally.describe(graph));
  }

  @Override
  public void rejected(List<Problem> problems) {
    note("failed", Optional.empty(), "a new graph was refused: " + problems.getFirst());
  }

  @Override
  public void finished(Outcome outcome) {
    if (outcome.result() != Outcome.Result.UNCHANGED) {
      String sort =
          outcome.result() == Outcome.Result.FAILED ? "failed" : outcome.noop() ? "drifted" : "ok";
      note(sort, Optional.of(outcome.id()), Wording.of(outcome));
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    note("pending", Optional.of(failure.id()), Wording.of(failure) + "; trying again");
  }

  @Override
  public synchronized void converged(Status status) {
    settled = true;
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
