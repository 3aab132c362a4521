package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.world.LockClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Acquires and releases this host's locks. A lock of size N is N keys, one for each holder. */
final class LockManager {
  /** A reboot command can succeed before Tend is told to stop, so a release waits this long. */
  private static final Duration RELEASE_DELAY = Duration.ofSeconds(1);

  /** Without this delay, the host that has released a lock would always win it again. */
  private static final Duration REACQUIRE_DELAY = Duration.ofMillis(200);

  private final StoreWriter storeWriter;
  private final HostRegistration registration;
  private final Reachability reachability;
  private final @Nullable ShutdownProbe shutdown;
  private final Runnable wakePublisher;
  private final Runnable wakeEngine;
  private final List<LockRequest> requests = new CopyOnWriteArrayList<>();
  private volatile Map<String, String> kept = Map.of();

  /** A World that is not shared needs no shutdown probe. */
  LockManager(
      StoreWriter storeWriter,
      HostRegistration registration,
      Reachability reachability,
      @Nullable ShutdownProbe shutdown,
      Runnable wakePublisher,
      Runnable wakeEngine) {
    this.storeWriter = storeWriter;
    this.registration = registration;
    this.reachability = reachability;
    this.shutdown = shutdown;
    this.wakePublisher = wakePublisher;
    this.wakeEngine = wakeEngine;
  }

  LockClaim claim(String name, int size, String graph, Runnable listener) {
    LockRequest request = new LockRequest(name, size, graph, listener);
    requests.add(request);
    wakePublisher.run();
    return request;
  }

  void signalStateChanges() {
    requests.forEach(LockRequest::signalStateChange);
  }

  /** This host's durable locks that have no request, each with the graph that took it. */
  Map<String, String> kept() {
    if (kept.isEmpty()) {
      return Map.of();
    }
    Map<String, String> unclaimed = new HashMap<>(kept);
    requests.forEach(request -> unclaimed.remove(request.name));
    return unclaimed;
  }

  boolean isReleasing() {
    return requests.stream().anyMatch(request -> request.phase == LockRequest.Phase.RELEASING);
  }

  /** When {@link #reconcile} must next be called, if that is sooner than the given time. */
  Duration untilDue(Duration latest) {
    return requests.stream()
        .map(LockRequest::untilDue)
        .reduce(latest, BinaryOperator.minBy(Duration::compareTo));
  }

  /** Takes the next step of each request. For the publisher's thread. */
  void reconcile() throws Failure, InterruptedException {
    Set<String> requested = new HashSet<>();
    for (LockRequest request : List.copyOf(requests)) {
      // A request waits until an earlier one for the same lock is over.
      if (!requested.contains(request.name)) {
        request.reconcile();
      }
      if (request.phase == LockRequest.Phase.OVER) {
        requests.remove(request);
      } else {
        requested.add(request.name);
      }
    }
    signalStateChanges();
    reviewUnrequested(requested);
  }

  private void reviewUnrequested(Set<String> requested) throws Failure, InterruptedException {
    Map<String, String> found = new HashMap<>();
    for (Store.Entry entry : storeWriter.mirror().under(WorldKeys.LOCKS)) {
      LockSlot slot = new LockSlot(entry);
      if (requested.contains(slot.lock()) || !registration.isOfThisHost(entry.value())) {
        continue;
      }
      if (slot.isDurable()) {
        found.put(slot.lock(), slot.graph());
      } else if (registration.isOfThisProcess(entry.value())) {
        var _ = storeWriter.delete(entry);
      }
    }
    if (!found.equals(kept)) {
      kept = found;
      wakeEngine.run();
    }
  }

  /** Stores the latest reasons in the locks, some of which outlive this process. */
  void writeFinalReasons() throws Failure, InterruptedException {
    for (LockRequest request : requests) {
      request.update();
    }
  }

  /**
   * One request for a lock, from its start until the lock is released. Any thread states what it
   * wants through the interface, and the publisher's thread then updates the store.
   */
  private final class LockRequest implements LockClaim {

    private enum Phase {
      WANTED,
      /** The lock is to be released once {@link #RELEASE_DELAY} has passed. */
      RELEASING,
      /** The lock is to be released only if the shutdown is cancelled. */
      KEPT_FOR_SHUTDOWN,
      YIELDING_TO_OTHERS,
      OVER
    }

    private record Explanation(String reason, boolean stuck) {}

    private final String name;
    private final int size;
    private final String graph;
    private final Runnable listener;

    private volatile Phase phase = Phase.WANTED;
    private volatile long phaseBegan;
    private volatile Explanation explanation =
        new Explanation("it is checking its resources", false);
    private volatile Consumer<String> log = _ -> {};
    private volatile @Nullable String key;
    private volatile boolean wantsDurable;
    private volatile boolean lost;

    LockRequest(String name, int size, String graph, Runnable listener) {
      this.name = name;
      this.size = size;
      this.graph = graph;
      this.listener = listener;
    }

    @Override
    public State state() {
      if (lost) {
        return State.LOST;
      }
      LockSlot slot = heldSlot();
      return slot != null
              && (slot.isDurable() || !wantsDurable)
              && reachability.isReachable()
              && registration.isSessionFresh()
          ? State.HELD
          : State.WAITING;
    }

    private @Nullable LockSlot heldSlot() {
      String taken = key;
      Store.Entry entry = taken == null ? null : storeWriter.mirror().get(taken);
      return entry != null && registration.isOfThisProcess(entry.value())
          ? new LockSlot(entry)
          : null;
    }

    @Override
    public synchronized void makeDurable() throws InterruptedException {
      wantsDurable = true;
      wakePublisher.run();
      for (LockSlot slot = heldSlot();
          slot != null && !slot.isDurable() && phase == Phase.WANTED && reachability.isReachable();
          slot = heldSlot()) {
        TimeUnit.SECONDS.timedWait(this, 1);
      }
    }

    @Override
    public void explain(String reason, boolean stuck) {
      Explanation next = new Explanation(reason, stuck);
      if (!next.equals(explanation)) {
        explanation = next;
        wakePublisher.run();
      }
    }

    @Override
    public void release(Consumer<String> log) {
      this.log = log;
      explanation = new Explanation("its resources were in order, but it may be rebooting", false);
      // A request that was never granted has nothing to release, and may be queued behind another.
      enter(key == null && size > 0 ? Phase.OVER : Phase.RELEASING);
      wakePublisher.run();
    }

    @Override
    public void withdraw() {
      enter(Phase.OVER);
      wakePublisher.run();
    }

    private void enter(Phase next) {
      phaseBegan = System.nanoTime();
      phase = next;
      wakeEngine.run();
    }

    void signalStateChange() {
      synchronized (this) {
        notifyAll();
      }
      listener.run();
    }

    /** How long until {@link #reconcile} must be called, even if nothing else happens. */
    Duration untilDue() {
      Duration wait =
          switch (phase) {
            case RELEASING -> RELEASE_DELAY;
            case YIELDING_TO_OTHERS -> REACQUIRE_DELAY;
            case WANTED, KEPT_FOR_SHUTDOWN, OVER -> Duration.ofDays(1).plus(timeInPhase());
          };
      return wait.minus(timeInPhase());
    }

    private Duration timeInPhase() {
      return Duration.ofNanos(System.nanoTime() - phaseBegan);
    }

    /** Takes the next step. A lost race changes the lock's keys, which leads to another call. */
    void reconcile() throws Failure, InterruptedException {
      switch (phase) {
        case WANTED -> {
          if (key == null && !lost) {
            acquire();
          }
          lost |= key != null && heldSlot() == null;
          update();
        }
        case RELEASING, KEPT_FOR_SHUTDOWN -> releaseSlots();
        case YIELDING_TO_OTHERS ->
            phase = untilDue().isPositive() ? Phase.YIELDING_TO_OTHERS : Phase.OVER;
        case OVER -> {}
      }
    }

    private List<LockSlot> slotsOfThisHost() {
      return storeWriter.mirror().under(WorldKeys.lock(name)).stream()
          .filter(entry -> registration.isOfThisHost(entry.value()))
          .map(LockSlot::new)
          .toList();
    }

    private void acquire() throws Failure, InterruptedException {
      // An earlier process may have left this host a slot, and so may a write that seemed to fail.
      List<LockSlot> own = slotsOfThisHost();
      if (!own.isEmpty()) {
        write(own.getFirst().entry().key(), own.getFirst());
        return;
      }
      lost = size == 0;
      int taken = storeWriter.mirror().under(WorldKeys.lock(name)).size();
      for (int number = 0; taken < size && number < size; number++) {
        if (storeWriter.mirror().get(WorldKeys.lock(name) + number) == null) {
          write(WorldKeys.lock(name) + number, null);
          return;
        }
      }
    }

    /** Brings the key that this process holds up to date, if it holds one. */
    void update() throws Failure, InterruptedException {
      LockSlot slot = heldSlot();
      if (slot != null) {
        write(slot.entry().key(), slot);
      }
    }

    private void write(String slotKey, @Nullable LockSlot found)
        throws Failure, InterruptedException {
      boolean durable = wantsDurable || (found != null && found.isDurable());
      Explanation why = explanation;
      Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
      Bytes value =
          LockSlot.encode(
              registration.identity(),
              graph,
              found == null ? now : found.since().orElse(now),
              durable,
              why.reason(),
              why.stuck());
      Store.Entry before = found == null ? null : found.entry();
      if ((before != null && before.value().equals(value))
          || storeWriter.put(
              slotKey, before, value, durable ? Store.NO_LEASE : registration.sessionLease())) {
        key = slotKey;
      }
    }

    private void releaseSlots() throws Failure, InterruptedException {
      List<LockSlot> own = slotsOfThisHost();

      LockSlot durable = own.stream().filter(LockSlot::isDurable).findFirst().orElse(null);
      if (durable != null && shutdown != null) {
        if (phase == Phase.RELEASING && untilDue().isPositive()) {
          return;
        }
        if (shutdown.isGoingDown(durable.since().orElse(Instant.EPOCH))) {
          keepForShutdown(durable);
          return;
        }
      }
      for (LockSlot slot : own) {
        if (!storeWriter.delete(slot.entry())) {
          return;
        }
      }
      if (!own.isEmpty()) {
        log.accept("released");
      }
      enter(shutdown == null ? Phase.OVER : Phase.YIELDING_TO_OTHERS);
    }

    private void keepForShutdown(LockSlot slot) throws Failure, InterruptedException {
      explanation = new Explanation("its machine is shutting down or rebooting", false);
      write(slot.entry().key(), slot);
      if (phase == Phase.RELEASING) {
        log.accept("kept until Tend is back, since this machine is going down");
        enter(Phase.KEPT_FOR_SHUTDOWN);
      }
    }
  }
}
