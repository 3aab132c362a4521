package dev.tend.engine.execute;

import dev.tend.api.Failure;
import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import dev.tend.engine.log.FailureMessages;
import dev.tend.engine.log.OneTimeWarnings;
import dev.tend.engine.plan.ExecutionSteps;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Opens each provider's session once, and closes it when nothing uses it. For any thread. */
public final class ProviderPool implements ExecutionSteps.ProviderPins {
  private static final long SECONDS_TO_CLOSE = 10;

  private static final class Slot {
    final ReentrantLock opening = new ReentrantLock();
    volatile Provider.@Nullable Session session;
    @Nullable Failure failure;
    long failedAt;
    int leases;
  }

  private final Machine machine;
  private final OneTimeWarnings warnings;
  private final Map<Provider<?>, Slot> slots = new HashMap<>();
  private final Map<Provider<?>, Lease> pins = new HashMap<>();
  private CompletableFuture<?> closing = CompletableFuture.completedFuture(true);

  public ProviderPool(Machine machine, OneTimeWarnings warnings) {
    this.machine = machine;
    this.warnings = warnings;
  }

  /** A job or a watch, which keeps open what it has used until it is released. */
  final class Lease {
    private final List<Slot> held = new ArrayList<>(0);
    private boolean released;
    private volatile @Nullable Failure refusal;

    @SuppressWarnings("unchecked") // Equal providers open the same sort of session.
    <T extends Provider.Session> T use(Provider<T> provider) throws Failure, InterruptedException {
      Slot slot = hold(provider);
      try {
        return (T) sessionOf(provider, slot);
      } catch (Failure e) {
        refusal = e;
        throw e;
      }
    }

    /** Whether this is why a provider could not open. */
    @SuppressWarnings("ReferenceEquality")
    boolean wasRefusedWith(Throwable thrown) {
      return thrown == refusal;
    }

    private Slot hold(Provider<?> provider) throws Failure {
      synchronized (ProviderPool.this) {
        if (released) {
          throw new Failure("cancelled");
        }
        return take(provider);
      }
    }

    /** The caller holds the lock of {@link ProviderPool}. */
    private Slot take(Provider<?> provider) {
      Slot slot = slots.computeIfAbsent(provider, _ -> new Slot());
      slot.leases++;
      held.add(slot);
      return slot;
    }

    void release() {
      synchronized (ProviderPool.this) {
        released = true;
        for (Slot slot : held) {
          slot.leases--;
        }
        held.clear();
      }
    }
  }

  /** Those who wait for one attempt to open it share its failure. */
  private Provider.Session sessionOf(Provider<?> provider, Slot slot)
      throws Failure, InterruptedException {
    long asked = System.nanoTime();
    slot.opening.lockInterruptibly();
    try {
      Provider.Session session = slot.session;
      if (session != null && !session.isBroken()) {
        return session;
      }
      slot.session = null;
      close(session);
      if (slot.failure == null || slot.failedAt - asked < 0) {
        open(provider, slot);
      }
      if (slot.failure != null) {
        throw slot.failure;
      }
      return Objects.requireNonNull(slot.session);
    } finally {
      slot.opening.unlock();
    }
  }

  private void open(Provider<?> provider, Slot slot) throws InterruptedException {
    try {
      slot.session = Objects.requireNonNull(provider.open(machine), "open returned null");
      slot.failure = null;
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      slot.failure = FailureMessages.of(e).untouched();
      slot.failedAt = System.nanoTime();
    }
  }

  @Override
  public synchronized void pin(Provider<?> provider) {
    Lease pin = new Lease();
    var _ = pin.take(provider);
    pins.put(provider, pin);
  }

  @Override
  public synchronized void unpin(Provider<?> provider) {
    Lease pin = pins.remove(provider);
    if (pin != null) {
      pin.release();
    }
  }

  /** Begins to close those that nobody holds, and that no resource is about to use. */
  synchronized void closeUnused(Predicate<Provider<?>> expected) {
    if (!slots.isEmpty()) {
      closeIf((provider, slot) -> slot.leases == 0 && !expected.test(provider));
    }
  }

  private void closeIf(BiPredicate<Provider<?>, Slot> due) {
    for (Map.Entry<Provider<?>, Slot> entry : Map.copyOf(slots).entrySet()) {
      Slot slot = entry.getValue();
      if (due.test(entry.getKey(), slot)) {
        slots.remove(entry.getKey());
        CompletableFuture<?> closed =
            CompletableFuture.runAsync(() -> close(slot.session), Thread::startVirtualThread)
                .completeOnTimeout(null, SECONDS_TO_CLOSE, TimeUnit.SECONDS);
        closing = closing.isDone() ? closed : CompletableFuture.allOf(closing, closed);
      }
    }
  }

  private void close(Provider.@Nullable Session session) {
    try {
      if (session != null) {
        session.close();
      }
    } catch (Throwable fault) {
      warnings.once("a provider failed to close: " + FailureMessages.of(fault).message());
    }
  }

  /** Completes once those that are being closed now have gone, or have had their time. */
  public synchronized CompletableFuture<?> closed() {
    return closing;
  }

  public synchronized CompletableFuture<?> closeAll() {
    if (!slots.isEmpty()) {
      closeIf((_, _) -> true);
    }
    return closing;
  }
}
