package dev.tend.world.cluster;

import dev.tend.api.Failure;
import dev.tend.api.Log;
import dev.tend.api.Signal;
import dev.tend.api.world.Store;
import dev.tend.api.world.StoreContext;
import dev.tend.world.etcd.client.Etcd;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that follows the cluster, and plays this host's part in it. */
final class Keeper {
  private static final Duration BUSY = Duration.ofMillis(100);
  private static final Duration SEARCHING = Duration.ofMillis(400);
  private static final Duration AS_A_VOLUNTEER = Duration.ofSeconds(1);
  private static final Duration AS_A_CLIENT = Duration.ofSeconds(5);
  private static final Duration TO_LEAVE = Duration.ofSeconds(10);

  /** Long enough for an election. After that there is nobody to take leave of. */
  private static final Duration TO_LEAVE_WITHOUT_QUORUM = Duration.ofSeconds(3);

  private final StoreContext context;
  private final Setup setup;
  private final Memory memory;
  private final Log log;
  private final Gate gate;
  private final @Nullable Server server;
  private final Scout scout;
  private final Steward steward;
  private final Invitations invitations;
  private final Volunteer volunteer = new Volunteer();
  private final Store.Watch news;
  private final Semaphore wakeups = new Semaphore(0);
  private final Thread thread =
      Thread.ofPlatform().daemon().name("tend-cluster").unstarted(this::run);
  private volatile boolean leaving;
  private volatile boolean hasOffered;
  private boolean hasLooked;
  private boolean hasFound;
  private boolean mayBeInvited;
  private boolean hasCompacted;
  private boolean wasFull;
  private boolean hasLeft;
  private long lastSeen = System.nanoTime();
  private String lastComplaint = "";

  Keeper(
      StoreContext context,
      Setup setup,
      Memory memory,
      Etcd.Connector connector,
      Etcd etcd,
      Gate gate) {
    this.context = context;
    this.setup = setup;
    this.memory = memory;
    this.gate = gate;
    log = context.log();
    server =
        setup
            .serving()
            .map(serving -> new Server(context, setup, serving, memory, wakeups::release))
            .orElse(null);
    scout = new Scout(context, setup, memory, server, connector, etcd);
    steward = new Steward(setup, log);
    invitations = new Invitations(setup, connector, etcd);
    // Only a host that others can reach may have been in a cluster that has outlived its prefix.
    mayBeInvited =
        server != null
            && server.founds()
            && !setup.serving().orElseThrow().clientUrls().stream().allMatch(Urls::isLoopback);
    news = gate.watch(View.KEYS, Signal.of(wakeups::release));
  }

  void start() {
    thread.start();
  }

  private void run() {
    try {
      while (!hasLeft) {
        wakeups.drainPermits();
        Duration pause = attempt();
        if (server != null && setup.active()) {
          context.reportProblem(server.problem());
        }
        if (!hasLeft
            && wakeups.tryAcquire((leaving ? BUSY : pause).toNanos(), TimeUnit.NANOSECONDS)) {
          // Signals come in bursts, and a broken connection sends them without end.
          Thread.sleep(BUSY.dividedBy(5));
        }
      }
    } catch (InterruptedException _) {
      // The store is closing.
    }
  }

  /** Gives the time until the next attempt. */
  private Duration attempt() throws InterruptedException {
    try {
      if (server != null && !hasLooked && server.isAlone()) {
        // Nobody else could answer, so etcd need not wait for the first survey to fail.
        server.follow(null, false);
      }
      hasLooked = true;
      return switch (scout.survey()) {
        case Scout.Found(View view, Etcd source) ->
            server != null && mayBeInvited
                ? awaitInvitation(server, view, source)
                : follow(view, source);
        case Scout.Lost lost -> search(lost);
      };
    } catch (IOException | RuntimeException e) {
      String message = e instanceof Failure failure ? failure.message() : e.toString();
      if (!message.equals(lastComplaint) && !leaving) {
        log.warn("cannot keep up with the cluster, and will try again: " + message);
      }
      lastComplaint = message;
      return SEARCHING;
    }
  }

  private Duration search(Scout.Lost lost) throws IOException, InterruptedException {
    gate.report(lost);
    if (needsOtherFlags(lost)) {
      context.fail(lost.why());
    }
    steward.rest();
    if (server != null) {
      server.follow(null, false);
    }
    boolean forLong = System.nanoTime() - lastSeen > TO_LEAVE_WITHOUT_QUORUM.toNanos();
    hasLeft = leaving && forLong;
    // The wording varies with each server that is tried, so only a new sort of trouble is told.
    String sort = lost.reason().name();
    if (forLong && !lastComplaint.equals(sort) && !leaving) {
      log.info("waiting for the cluster: " + lost.why());
      lastComplaint = sort;
    }
    return SEARCHING;
  }

  /**
   * Whether waiting is in vain. A Tend that stays outlasts another user's server on the port, and
   * the members of its cluster that have yet to be restarted with TLS.
   */
  private boolean needsOtherFlags(Scout.Lost lost) {
    if (hasFound || (server != null && new DataFolder(context.folder()).holdsMember())) {
      return false;
    }
    boolean stays = context.role() == StoreContext.Role.RESIDENT;
    return switch (lost.reason()) {
      case PLAINTEXT -> !stays || memory.cluster() == 0;
      case UNTRUSTED -> !stays;
      case NO_QUORUM, ANOTHER_CLUSTER -> false;
    };
  }

  /** Keeps a new cluster unused and unsaved until no older one has claimed this host. */
  private Duration awaitInvitation(Server own, View view, Etcd source)
      throws IOException, InterruptedException {
    if (!hasFound) {
      hasFound = true;
      lastSeen = System.nanoTime();
    }
    List<URI> members = Invitations.receivedBy(source);
    if (view.idealSize().isEmpty() && !members.isEmpty()) {
      log.info("this host's cluster still runs at " + Urls.join(members) + ", and is joined again");
      own.discard();
      memory.forgetCluster();
      memory.trust(members);
      mayBeInvited = false;
    } else if (System.nanoTime() - lastSeen > Invitations.TO_ARRIVE.toNanos()) {
      mayBeInvited = false;
    }
    return BUSY;
  }

  private Duration follow(View view, Etcd source) throws IOException, InterruptedException {
    hasFound = true;
    lastSeen = System.nanoTime();
    try {
      // Once the gate is open, a single pass may end at any moment.
      memory.save();
      compactOnce(view, source);
    } finally {
      gate.open(view.endpoints());
    }
    if (view.full() && !wasFull) {
      log.warn(View.FULL);
    }
    wasFull = view.full();

    boolean busy = server != null && memory.cluster() != 0 && serve(server, view, source);
    memory.save();
    if (!leaving) {
      var _ = news.changes();
    }
    lastComplaint = "";
    return busy ? BUSY : server != null ? AS_A_VOLUNTEER : AS_A_CLIENT;
  }

  /** etcd's own compaction begins after five minutes, which a server for one pass never sees. */
  private void compactOnce(View view, Etcd source) throws Failure, InterruptedException {
    boolean alone = server != null && view.seats().size() == 1 && view.leader() == memory.member();
    if (alone && !hasCompacted) {
      hasCompacted = true;
      context.serverStartedAlone();
      source.compact();
    }
  }

  /** Tells whether there may be more to do soon. */
  private boolean serve(Server own, View view, Etcd source)
      throws IOException, InterruptedException {
    boolean going = leaving;
    own.follow(view, setup.active() && !going && view.offers().contains(own.offer(false)));
    memory.save();
    if (setup.active()) {
      Offer offer = own.offer(going);
      boolean seated = view.seats().stream().anyMatch(offer::isFor);
      if (going && (!seated || (view.seats().size() == 1 && view.compatibleSpares().isEmpty()))) {
        hasLeft = true;
        volunteer.withdraw(source);
        return false;
      }
      hasOffered = true;
      if (!volunteer.keep(offer, view, source)) {
        return true;
      }
    }
    if (view.leader() == memory.member()) {
      if (setup.active()) {
        invitations.send(view);
      }
      return steward.steer(view, source);
    }
    steward.rest();
    return false;
  }

  /**
   * Leaves the cluster if it can, and then stops the server. An interrupt cuts the leaving short.
   */
  void stop() {
    leaving = true;
    wakeups.release();
    boolean interrupted = false;
    try {
      if (hasOffered && !thread.join(TO_LEAVE)) {
        log.warn(
            "could not leave the cluster in time; this host stays a member until it is replaced");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    thread.interrupt();
    try {
      var _ = thread.join(TO_LEAVE);
    } catch (InterruptedException e) {
      interrupted = true;
    }
    news.close();
    scout.close();
    // etcd would wait for this client to hang up.
    gate.close();
    if (server != null) {
      server.stop();
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
