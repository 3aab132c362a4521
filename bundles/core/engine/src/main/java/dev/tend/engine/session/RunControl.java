package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.engine.Explanation;
import dev.tend.engine.Input;
import dev.tend.engine.Outline;
import dev.tend.engine.Pause;
import dev.tend.engine.Status;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.engine.record.BatchingWriter;
import dev.tend.engine.schedule.Scheduler;
import dev.tend.engine.world.WorldLink;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Takes an operator's requests to a session's loop. */
final class RunControl implements InnerControl {
  private static final Duration LONGEST_PAUSE = Duration.ofDays(3650);

  private final Session session;
  private final EventLoop loop;
  private final Scheduler scheduler;

  RunControl(Session session) {
    this.session = session;
    loop = session.loop;
    scheduler = session.scheduler;
  }

  @Override
  public Status status() throws Failure, InterruptedException {
    // Asked between an event and the work that it starts, the scheduler would seem idle.
    return session.statusWhen(() -> true);
  }

  @Override
  public Outline graph() throws Failure, InterruptedException {
    return session.activeGraph.outline();
  }

  @Override
  public List<ResourceId> approveRemovals() throws Failure, InterruptedException {
    List<ResourceId> approved = session.activeGraph.approve();
    EventLoop.await(loop.when(() -> true));
    return approved;
  }

  @Override
  public boolean forget(ResourceId id) throws Failure, InterruptedException {
    if (session.settings.noop()) {
      throw new Failure("this Tend runs with --noop, and so leaves the ledger as it is");
    }
    EventLoop.await(loop.when(session::hasGraph));
    boolean known = session.site.undoRecords.forget(id);
    session.activeGraph.forgotten();
    return known;
  }

  @Override
  public WorldAdmin world() throws Failure {
    return session.world.link().admin();
  }

  @Override
  public Input input() {
    return session.loader.input();
  }

  @Override
  public Explanation explain(ResourceId id) throws Failure, InterruptedException {
    return loop.ask(() -> scheduler.explain(known(id), Instant.now()));
  }

  @Override
  public Status awaitConverged() throws Failure, InterruptedException {
    CompletableFuture<Boolean> read = loop.newFuture();
    session.loader.readAgain(() -> read.complete(true));
    var _ = EventLoop.await(read);
    return session.statusWhen(session::isConverged);
  }

  @Override
  public Duration awaitQuiet() throws Failure, InterruptedException {
    EventLoop.await(loop.when(session::isConverged));
    WorldLink link = session.world.ifOpen();
    if (link != null) {
      link.catchUp();
    }
    return session.when(session::isConverged, session::quietTime);
  }

  @Override
  public void check(Optional<ResourceId> id) throws Failure, InterruptedException {
    var _ =
        loop.ask(() -> {
          List<ResourceId> ids = id.isPresent() ? List.of(known(id.get())) : scheduler.resources();
          ids.forEach(scheduler::recheck);
          return ids;
        });
  }

  @Override
  public void refresh(ResourceId id) throws Failure, InterruptedException {
    awaitWrite(
        loop.ask(() -> {
          var written = session.journal.owe(known(id));
          scheduler.refresh(id);
          return written;
        }),
        "the refresh");
  }

  @Override
  public void pause(Optional<ResourceId> id, Optional<Duration> time)
      throws Failure, InterruptedException {
    if (time.isPresent() && (!time.get().isPositive() || time.get().compareTo(LONGEST_PAUSE) > 0)) {
      throw new Failure("the time of a pause must be above zero and at most ten years");
    }
    Pause pause =
        new Pause(
            id, time.map(length -> Instant.now().plus(length).truncatedTo(ChronoUnit.MILLIS)));
    EventLoop.await(loop.when(session::hasGraph));
    awaitWrite(
        loop.ask(() -> {
          if (id.isPresent()) {
            var _ = known(id.get());
          }
          return session.pauses.add(pause);
        }),
        "the pause");
    EventLoop.await(loop.when(() -> !scheduler.isActing(id)));
  }

  @Override
  public void resume(Optional<ResourceId> id) throws Failure, InterruptedException {
    EventLoop.await(loop.when(session::hasGraph));
    awaitWrite(loop.ask(() -> session.pauses.remove(id)), "the end of the pause");
  }

  @Override
  public void switchTo(Input input) throws Failure, InvalidGraphException, InterruptedException {
    EventLoop.await(loop.when(session::hasGraph));
    session.loader.switchTo(input);
    EventLoop.await(loop.when(() -> true));
  }

  private ResourceId known(ResourceId id) throws Failure {
    if (!scheduler.has(id)) {
      List<String> names = scheduler.resources().stream().map(ResourceId::toString).toList();
      String hint =
          Spelling.nearest(id.toString(), names)
              .map(near -> "; did you mean " + near + "?")
              .orElse("");
      throw new Failure(id + " is not in the graph" + hint);
    }
    return id;
  }

  private static void awaitWrite(Future<@Nullable Failure> write, String what)
      throws Failure, InterruptedException {
    try {
      BatchingWriter.await(write);
    } catch (Failure failure) {
      throw new Failure(what + " holds, but will not survive a restart: " + failure.message());
    }
  }
}
