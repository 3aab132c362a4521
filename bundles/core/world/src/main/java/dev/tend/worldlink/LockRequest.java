package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.world.LockClaim;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request for a lock, from its start until the lock is released. Any thread states what it
 * wants through the interface, and the publisher's thread then updates the store.
 */
final class LockRequest implements LockClaim {
  /**
   * A reboot command can succeed before Tend is signalled to stop, so a release waits this long.
   */
  private static final Duration RELEASE_DELAY = Duration.ofSeconds(1);

  /**
   * Without this delay, the host that has released a lock would win every race to acquire it again.
   */
  private static final Duration REACQUIRE_DELAY = Duration.ofMillis(200);

  /** What all requests of a host share. A World that is not shared needs no shutdown probe. */
  record Context(
      StoreWriter storeWriter,
      HostRegistration registration,
      Reachability reachability,
      @Nullable ShutdownProbe shutdown,
      Runnable wakePublisher,
      Runnable wakeEngine) {}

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
  private final Context context;
  private final StoreWriter storeWriter;

  private volatile Phase phase = Phase.WANTED;
  private volatile long phaseBegan;
  private volatile Explanation explanation = new Explanation("it is checking its resources", false);
  private volatile Consumer<String> log = _ -> {};
  private volatile @Nullable String key;
  private volatile boolean wantsDurable;
  private volatile boolean lost;

  LockRequest(String name, int size, String graph, Runnable listener, Context context) {
    this.name = name;
    this.size = size;
    this.graph = graph;
    this.listener = listener;
    this.context = context;
    storeWriter = context.storeWriter();
  }

  @Override
  public State state() {
    if (lost) {
      return State.LOST;
    }
    LockSlot slot = heldSlot();
    return slot != null
            && (slot.isDurable() || !wantsDurable)
            && context.reachability().isReachable()
            && context.registration().isSessionFresh()
        ? State.HELD
        : State.WAITING;
  }

  private @Nullable LockSlot heldSlot() {
    String taken = key;
    Store.Entry entry = taken == null ? null : storeWriter.mirror().get(taken);
    return entry != null && context.registration().isOfThisProcess(entry.value())
        ? new LockSlot(entry)
        : null;
  }

  @Override
  public synchronized void makeDurable() throws InterruptedException {
    wantsDurable = true;
    context.wakePublisher().run();
    for (LockSlot slot = heldSlot();
        slot != null
            && !slot.isDurable()
            && phase == Phase.WANTED
            && context.reachability().isReachable();
        slot = heldSlot()) {
      TimeUnit.SECONDS.timedWait(this, 1);
    }
  }

  @Override
  public void explain(String reason, boolean stuck) {
    Explanation next = new Explanation(reason, stuck);
    if (!next.equals(explanation)) {
      explanation = next;
      context.wakePublisher().run();
    }
  }

  @Override
  public void release(Consumer<String> log) {
    this.log = log;
    explanation = new Explanation("its resources were in order, but it may be rebooting", false);
    // A request that was never granted has nothing to release, and may be queued behind another.
    enter(key == null && size > 0 ? Phase.OVER : Phase.RELEASING);
    context.wakePublisher().run();
  }

  @Override
  public void withdraw() {
    enter(Phase.OVER);
    context.wakePublisher().run();
  }

  private void enter(Phase next) {
    phaseBegan = System.nanoTime();
    phase = next;
    context.wakeEngine().run();
  }

  void signalStateChange() {
    synchronized (this) {
      notifyAll();
    }
    listener.run();
  }

  String name() {
    return name;
  }

  boolean isOver() {
    return phase == Phase.OVER;
  }

  boolean isReleasing() {
    return phase == Phase.RELEASING;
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

  /**
   * Takes the next step. If a write loses a race, the lock's keys have changed, which leads to
   * another call.
   */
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
        .filter(entry -> context.registration().isOfThisHost(entry.value()))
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
            context.registration().identity(),
            graph,
            found == null ? now : found.since().orElse(now),
            durable,
            why.reason(),
            why.stuck());
    Store.Entry before = found == null ? null : found.entry();
    if ((before != null && before.value().equals(value))
        || storeWriter.put(
            slotKey,
            before,
            value,
            durable ? Store.NO_LEASE : context.registration().sessionLease())) {
      key = slotKey;
    }
  }

  private void releaseSlots() throws Failure, InterruptedException {
    List<LockSlot> own = slotsOfThisHost();
    ShutdownProbe shutdown = context.shutdown();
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
