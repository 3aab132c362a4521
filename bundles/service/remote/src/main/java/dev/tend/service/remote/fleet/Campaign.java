package dev.tend.service.remote.fleet;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.control.spi.RemoteFleet;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.HostStatus.State;
import dev.tend.control.view.RemoteHostsView;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.inner.InnerControl;
import dev.tend.engine.inner.InnerRun;
import dev.tend.service.remote.ssh.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Starts the hosts batch by batch, and ends them and the initiator's own run. */
public final class Campaign implements RemoteFleet {
  private final Home home;
  private final RolloutRequest.Limits pace;
  private final List<Member> members = new ArrayList<>();
  private final Semaphore failures = new Semaphore(0);
  private final CountDownLatch allStarted = new CountDownLatch(1);
  private @Nullable InnerControl control;

  public Campaign(List<Target> targets, Home home) {
    this.home = home;
    pace = home.rollout.limits();
    for (Target target : targets) {
      members.add(new Member(home, target, failures::release));
    }
  }

  @Override
  public WorldChoice world() {
    return home.door.world();
  }

  @Override
  public void switched(Outline graph) {
    home.loaded(Objects.requireNonNull(control));
  }

  @Override
  public List<HostStatus> hosts() {
    return members.stream().map(member -> member.logbook.status()).toList();
  }

  @Override
  public void awaitConverged() throws InterruptedException {
    allStarted.await();
    var _ = Lull.ask(members, true);
    Lull.await(withOwn(members), Duration.ZERO);
  }

  private List<Lull.Witness> withOwn(List<Member> some) {
    List<Lull.Witness> all = new ArrayList<>(some);
    if (home.rollout.initiator().hasGraph()) {
      all.add(_ -> awaitOwnQuiet());
    }
    return all;
  }

  private Optional<Duration> awaitOwnQuiet() throws InterruptedException {
    try {
      return Optional.of(home.awaitControl().awaitQuiet());
    } catch (Failure ended) {
      return Optional.empty();
    }
  }

  /** Returns once the hosts' work is done. */
  private void conduct() throws InterruptedException {
    int size = home.stays() ? pace.batch() : Math.min(pace.batch(), pace.connections());
    if (home.stays() && members.size() > pace.connections()) {
      home.console.warn(
          "--cconns keeps some hosts waiting until others fail; apply takes them in turn");
    }
    for (int next = 0; next < members.size() && mayGoOn(next); ) {
      int end = next + Math.min(size, members.size() - next);
      roll(members.subList(next, end));
      next = end;
    }
    allStarted.countDown();
    if (home.isEndless()) {
      home.console.log("converged: " + RemoteHostsView.count(hosts()) + "; watching");
      while (home.rollout.initiator().hasGraph() || hosts().stream().anyMatch(Campaign::isAtWork)) {
        failures.acquire();
      }
    } else if (home.stays()) {
      Lull.await(withOwn(members), pace.convergedTimeout().orElseThrow());
    }
    var _ = awaitOwnQuiet();
  }

  private static boolean isAtWork(HostStatus host) {
    return host.state() != State.FAILED
        && host.state() != State.DONE
        && host.state() != State.SKIPPED;
  }

  private boolean mayGoOn(int started) {
    long failed = hosts().stream().limit(started).filter(Campaign::hasFailed).count();
    if (failed > pace.maxFailures()) {
      String why =
          failed
              + (failed == 1 ? " host has" : " hosts have")
              + " failed, and --max-failures is "
              + pace.maxFailures();
      home.console.error("the rollout stops here: " + why);
      members.stream().skip(started).forEach(member -> member.logbook.enter(State.SKIPPED, why));
    }
    return failed <= pace.maxFailures();
  }

  /** One that is repairing something has not succeeded either. */
  private static boolean hasFailed(HostStatus host) {
    return !host.succeeded() && host.state() != State.APPLYING;
  }

  private void roll(List<Member> batch) throws InterruptedException {
    batch.forEach(Member::start);
    if (home.stays()) {
      var _ = Lull.ask(batch, false);
      return;
    }
    if (home.rollout.action() != RolloutRequest.Action.PLAN) {
      Lull.await(withOwn(batch), Duration.ZERO);
      batch.forEach(member -> member.stop(1));
    }
    for (Member member : batch) {
      member.thread.join();
    }
  }

  @Override
  public InnerRun coordinate(InnerRun own) {
    control = own.control();
    return new Led(own);
  }

  @Override
  public void close() {
    try {
      home.door.close();
    } catch (IOException e) {
      home.console.warn("the run's credentials cannot be deleted: " + e.getMessage());
    }
  }

  /** The hosts stop first, since they need the World for that. */
  private final class Led implements InnerRun {
    private final InnerRun own;
    private final Thread conductor =
        Thread.ofPlatform().daemon().name("tend-fleet").unstarted(this::conductAndEnd);
    private volatile boolean stopped;

    Led(InnerRun own) {
      this.own = own;
    }

    @Override
    public Status execute() throws InvalidGraphException {
      try {
        home.door.putUpSign();
      } catch (IOException e) {
        home.console.warn("plan --remote will not work beside this run: " + e.getMessage());
      }
      pace.maxRuntime()
          .ifPresent(time ->
              CompletableFuture.delayedExecutor(time.toSeconds(), TimeUnit.SECONDS)
                  .execute(this::stop));
      conductor.start();
      try {
        return own.execute();
      } finally {
        stop();
        awaitEnd(conductor);
      }
    }

    private void conductAndEnd() {
      try {
        if (!stopped) {
          conduct();
        }
      } catch (InterruptedException _) {
        // It has been told to stop.
      } finally {
        allStarted.countDown();
        stopMembers(1);
        for (Member member : members) {
          awaitEnd(member.thread);
          if (member.logbook.status().state() == State.WAITING) {
            member.logbook.enter(State.SKIPPED, "stopped before it began");
          }
        }
        own.stop();
      }
    }

    @SuppressWarnings("ThreadJoinLoop") // This is the loop that it asks for.
    private static void awaitEnd(Thread thread) {
      while (true) {
        try {
          thread.join();
          return;
        } catch (InterruptedException _) {
          // That only asks it to stop, which it is doing.
        }
      }
    }

    private void stopMembers(int step) {
      members.forEach(member -> member.stop(step));
    }

    @Override
    public InnerControl control() {
      return own.control();
    }

    @Override
    public void stop() {
      stopped = true;
      stopMembers(1);
      conductor.interrupt();
    }

    @Override
    public void cancel() {
      stop();
      stopMembers(2);
      own.cancel();
    }

    @Override
    public void abandon() {
      stop();
      stopMembers(3);
      own.abandon();
    }
  }
}
