package dev.tend.service.remote.fleet;

import dev.tend.control.output.Console.Severity;
import dev.tend.control.spi.RolloutRequest;
import dev.tend.control.view.HostStatus;
import dev.tend.control.view.HostStatus.State;
import dev.tend.service.remote.ssh.Bootstrap;
import dev.tend.service.remote.ssh.Breakdown;
import dev.tend.service.remote.ssh.Connection;
import dev.tend.service.remote.ssh.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One host: a thread that connects to it, and connects again when the link drops. */
final class Member implements Lull.Witness {
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  /** For a command that ends by itself. */
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final int MOST_STEPS = 3;

  final Logbook logbook;
  private final Home home;
  private final Target target;
  private final Runnable onFailure;
  final Thread thread = Thread.ofPlatform().daemon().name("tend-remote").unstarted(this::run);

  // Under this object's lock.
  private @Nullable Connection connection;
  private @Nullable Conversation conversation;
  private int steps;
  private boolean awaited;

  /** Its child has said its last word, and the connection is about to end by itself. */
  private boolean finishing;

  // For its own thread.
  private OptionalLong lostAt = OptionalLong.empty();
  private Duration pause = FIRST_PAUSE;
  private boolean again;

  Member(Home home, Target target, Runnable onFailure) {
    this.home = home;
    this.target = target;
    this.onFailure = onFailure;
    logbook =
        new Logbook(
            target.name(), home.console, home.rollout.action() == RolloutRequest.Action.PLAN);
  }

  synchronized void start() {
    if (steps == 0) {
      awaited = true;
      thread.start();
    }
  }

  private void run() {
    try {
      while (attemptAndJudge()) {
        Thread.sleep(pause);
        pause = Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
      }
    } catch (InterruptedException _) {
      // It has been told to stop.
    } finally {
      HostStatus last = logbook.status();
      if (last.state() != State.DONE && last.state() != State.FAILED) {
        logbook.enter(
            lostAt.isPresent() ? State.FAILED : State.SKIPPED,
            lostAt.isPresent() ? "the connection was lost" : "stopped before it began");
      }
      setAwaited(false);
      onFailure.run();
    }
  }

  /** Tells whether to try again. */
  private boolean attemptAndJudge() throws InterruptedException {
    home.connections.acquire();
    try {
      Optional<String> interruption = attempt();
      return interruption.isPresent() && retries(interruption.get());
    } catch (IOException e) {
      String why = String.valueOf(e.getMessage());
      // A run that stays outlasts whatever keeps a known host away, such as a full disk.
      if (e instanceof Breakdown breakdown
          ? breakdown.isPassing() || isStopping()
          : again && home.isEndless()) {
        return retries(why);
      }
      fail(why);
      return false;
    } finally {
      home.connections.release();
    }
  }

  /** Gives a reason if the child has ended before its time. */
  private Optional<String> attempt() throws IOException, InterruptedException {
    if (logbook.status().state() == State.WAITING) {
      logbook.enter(State.CONNECTING, "");
    }
    try (Connection open = logIn()) {
      new Bootstrap(open, home.distribution).start(this::copying);
      Conversation talk = new Conversation(home, target, logbook, open);
      int status;
      try (talk) {
        setConversation(talk);
        status = talk.listen();
        setFinishing(true);
      } finally {
        setConversation(null);
        if (talk.hasWorked() || (talk.hasBegun() && lostAt.isEmpty())) {
          lostAt = OptionalLong.of(System.nanoTime());
          pause = FIRST_PAUSE;
        }
      }
      open.awaitEnd();
      return judge(status, talk);
    } finally {
      setFinishing(false);
    }
  }

  private Optional<String> judge(int status, Conversation talk) {
    if (status == 1
        && !talk.wasAttached()
        && again
        && home.rollout.action() != RolloutRequest.Action.PLAN) {
      return Optional.of("the earlier Tend there has yet to stop");
    } else if (status == 1 && again && home.isEndless() && !isStopping()) {
      return Optional.of("its Tend cannot start with the graph as it is now");
    } else if (status != 1 && home.stays() && !isStopping()) {
      return Optional.of("its Tend was stopped there");
    }
    logbook.ended(status);
    return Optional.empty();
  }

  private Connection logIn() throws IOException, InterruptedException {
    home.logins.acquire();
    try {
      Connection open =
          Connection.open(
              target, home.rollout.login(), home.distribution, home.door.server(), this::overhear);
      try {
        setConnection(open);
        new Bootstrap(open, home.distribution).logIn(target, home.rollout);
        return open;
      } catch (IOException | InterruptedException e) {
        open.close();
        throw e;
      }
    } finally {
      home.logins.release();
    }
  }

  private void overhear(String line) {
    if (home.isVerbose()) {
      logbook.log(Severity.DEBUG, "ssh: " + line);
    }
  }

  private void copying(long bytes) {
    logbook.enter(State.COPYING, "");
    logbook.log(Severity.PLAIN, "copying Tend, " + (bytes >> 20) + " MiB");
  }

  private boolean retries(String why) {
    if (isStopping()) {
      return false;
    }
    if (lostAt.isEmpty()) {
      // It is not waited for, but a run that stays takes it in when it comes up.
      fail(why);
      pause = LONGEST_PAUSE;
      return home.isEndless();
    }
    if (!home.isEndless() && System.nanoTime() - lostAt.getAsLong() > PATIENCE.toNanos()) {
      fail(why);
      return false;
    }
    if (!why.equals(logbook.status().summary())) {
      logbook.log(
          Severity.WARNING, "warning: " + why.replaceFirst("\\.$", "") + "; connecting again");
    }
    logbook.enter(State.RECONNECTING, why);
    again = true;
    return true;
  }

  private void fail(String why) {
    if (!why.equals(logbook.status().summary())) {
      why.lines().forEach(line -> logbook.log(Severity.BAD, line));
    }
    logbook.enter(State.FAILED, why);
    setAwaited(false);
    onFailure.run();
  }

  private synchronized void setConnection(Connection open) throws InterruptedException {
    connection = open;
    if (steps > 0) {
      throw new InterruptedException();
    }
  }

  private synchronized void setConversation(@Nullable Conversation talk) {
    conversation = talk;
    awaited |= talk != null;
    notifyAll();
  }

  private synchronized void setFinishing(boolean value) {
    finishing = value;
  }

  private synchronized void setAwaited(boolean value) {
    awaited = value;
    notifyAll();
  }

  private synchronized boolean isStopping() {
    return steps > 0;
  }

  /** Takes it as far as this step of stopping: let actions finish, cancel them, or hang up. */
  synchronized void stop(int step) {
    for (; steps < Math.min(step, MOST_STEPS); steps++) {
      if (conversation != null && conversation.hasBegun() && steps + 1 < MOST_STEPS) {
        conversation.step();
      } else if (!finishing) {
        if (connection != null) {
          connection.close();
        }
        thread.interrupt();
      }
    }
  }

  @Override
  public Optional<Duration> awaitQuiet(boolean afresh) throws InterruptedException {
    for (Conversation talk = awaitAnother(null); talk != null; talk = awaitAnother(talk)) {
      Optional<Duration> quiet = talk.awaitQuiet(afresh);
      if (quiet.isPresent()) {
        return quiet;
      }
    }
    return Optional.empty();
  }

  private synchronized @Nullable Conversation awaitAnother(@Nullable Conversation ended)
      throws InterruptedException {
    while (awaited && (conversation == null || conversation.equals(ended))) {
      wait();
    }
    return awaited ? conversation : null;
  }
}
