package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Sharing;
import dev.tend.engine.Plan;
import dev.tend.engine.Settings;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Offers;
import dev.tend.engine.compile.Step;
import dev.tend.engine.world.WorldLink;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the loader gives to the World, and takes from it. Call it under the loader's lock. */
final class Exchange {
  /** A run has its last known state to start from, and its other resources should not wait. */
  private static final Duration WAIT_OF_A_RUN = Duration.ofSeconds(5);

  private static final Duration WAIT_OF_ONE_PASS = Duration.ofMinutes(1);

  private final WorldAccess world;
  private final Settings settings;
  private Set<ResourceId> changed = new HashSet<>();
  private @Nullable Offers offers;
  private boolean metBefore;
  private boolean askedForName;
  private boolean firstNews;

  Exchange(WorldAccess world, Settings settings) {
    this.world = world;
    this.settings = settings;
  }

  /** Refuses wrong flags, and recalls the last known state for a GAPI to read. */
  void prepare() throws Failure {
    if (world.isShared()) {
      var _ = world.link();
    }
  }

  /** Whether a first graph should wait for a fresh view, rather than act on an old one. */
  boolean shouldMeet(Feed feed, Graph graph) {
    return !metBefore
        && world.isShared()
        && (feed.usedWorld() || !graph.sharing().collects().isEmpty());
  }

  void meet(String hostname) throws Failure, InterruptedException {
    metBefore = true;
    world.join(hostname);
    world.link().awaitContact(waitForContact());
  }

  private Duration waitForContact() {
    return settings.mode() == Settings.Mode.ONCE ? WAIT_OF_ONE_PASS : WAIT_OF_A_RUN;
  }

  /** What is exported now, if the graph has any use for that. */
  Offers offersFor(Graph graph, String hostname) throws Failure {
    if (offers == null) {
      offers = new Offers(hostname);
    }
    if (!graph.sharing().collects().isEmpty()) {
      catchUp(world.link(), offers);
    }
    return offers;
  }

  boolean answers() {
    WorldLink link = world.ifOpen();
    return link == null || link.state().error().isEmpty();
  }

  Offers offers() {
    return Objects.requireNonNull(offers);
  }

  private void catchUp(WorldLink link, Offers known) {
    if (link.state().known()) {
      firstNews |= !known.areKnown();
      changed.addAll(known.learn(link.takeExports()));
    }
  }

  /** The exports that have changed since {@link #caughtUp}, or null if there is no news. */
  @Nullable Set<ResourceId> news() {
    catchUp(Objects.requireNonNull(world.ifOpen()), offers());
    return changed.isEmpty() && !firstNews ? null : Set.copyOf(changed);
  }

  /** The graph in force now reflects all that has been taken from the World. */
  void caughtUp() {
    changed = new HashSet<>();
    firstNews = false;
  }

  /** Takes part in the World with a graph that has compiled. */
  void enter(Feed feed, CompiledGraph graph) throws Failure, InterruptedException {
    world.join(feed.hostnameOf(graph.source()));
    Sharing sharing = graph.source().sharing();
    if (!world.mayHoldAnything() && sharing.exports().isEmpty() && !namesALock(graph)) {
      return;
    }
    // Under noop it is opened too, for a plan to compare the exports.
    WorldLink link = world.link();
    if (settings.noop()) {
      return;
    }
    if (feed.isIdle() || !sharing.gaps().isEmpty()) {
      link.announce(sharing.facts());
    } else {
      link.publish(sharing.exports(), sharing.facts());
    }
    if (!askedForName && world.isShared() && !feed.isIdle()) {
      requireName(link);
      askedForName = true;
    }
  }

  /** Any part of a graph may have been chosen or rendered by the host's name. */
  private void requireName(WorldLink link) throws Failure, InterruptedException {
    link.awaitName(metBefore ? Duration.ZERO : waitForContact());
    Optional<String> refusal = link.state().fatal();
    if (refusal.isPresent()) {
      throw new Failure(refusal.get());
    }
  }

  /** What {@link #enter} would do to this host's exports. */
  static List<Plan.Export> exportsOf(CompiledGraph graph, WorldAccess world) {
    WorldLink link = world.ifOpen();
    Sharing sharing = graph.source().sharing();
    if (link == null || !link.state().known() || !sharing.gaps().isEmpty()) {
      return List.of();
    }
    return link.differenceTo(sharing.exports()).entrySet().stream()
        .map(change -> new Plan.Export(change.getKey(), change.getValue()))
        .sorted(Comparator.comparing(export -> export.id().toString()))
        .toList();
  }

  private static boolean namesALock(CompiledGraph graph) {
    for (Step step : graph.steps()) {
      if (!step.meta().lock().isEmpty()) {
        return true;
      }
    }
    return false;
  }
}
