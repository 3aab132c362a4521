package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.engine.execute.SchedulerThread;
import dev.tend.engine.log.FailureMessages;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The event queue of the scheduler's thread, and its clock. Other threads post and ask. */
final class EventLoop implements SchedulerThread {
  /** What is worked out on the loop's thread. */
  interface Question<T> {
    T answer() throws Failure;
  }

  private record Wait(BooleanSupplier condition, CompletableFuture<@Nullable Void> met) {}

  private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
  private final long origin = System.nanoTime();
  private final List<Wait> waits = new ArrayList<>();
  private final IdentityHashMap<CompletableFuture<?>, Boolean> unfinished = new IdentityHashMap<>();
  private boolean ended;

  /** Nanoseconds since the run began. */
  @Override
  public long now() {
    return System.nanoTime() - origin;
  }

  @Override
  public void execute(Runnable event) {
    events.add(event);
  }

  /** Runs the events that have come, after waiting for one until this time at the latest. */
  void runEvents(long latest) throws InterruptedException {
    Runnable first = events.poll(latest - now(), TimeUnit.NANOSECONDS);
    if (first != null) {
      List<Runnable> batch = new ArrayList<>();
      batch.add(first);
      events.drainTo(batch);
      for (Runnable event : batch) {
        event.run();
      }
    }
  }

  /** Ends the waits whose condition holds. Call it once the scheduler has advanced. */
  void completeMetConditions() {
    for (Iterator<Wait> all = waits.iterator(); all.hasNext(); ) {
      Wait wait = all.next();
      if (wait.met.isDone() || wait.condition.getAsBoolean()) {
        wait.met.complete(null);
        all.remove();
      }
    }
  }

  /** Completes once the condition holds on the loop's thread, after all that was posted before. */
  CompletableFuture<@Nullable Void> when(BooleanSupplier condition) {
    CompletableFuture<@Nullable Void> met = newFuture();
    execute(() -> waits.add(new Wait(condition, met)));
    return met;
  }

  void awaitCondition(BooleanSupplier condition) throws Failure, InterruptedException {
    await(when(condition));
  }

  /** Waits until all that was posted before has run, and the scheduler has advanced. */
  void awaitQueuedEvents() throws Failure, InterruptedException {
    awaitCondition(() -> true);
  }

  /** The answer at the first moment at which the condition holds. */
  <T> T askWhen(BooleanSupplier condition, Supplier<T> question)
      throws Failure, InterruptedException {
    List<T> answer = new ArrayList<>();
    awaitCondition(() -> condition.getAsBoolean() && answer.add(question.get()));
    return answer.getFirst();
  }

  <T> T ask(Question<T> question) throws Failure, InterruptedException {
    CompletableFuture<T> answer = newFuture();
    execute(() -> {
      try {
        answer.complete(question.answer());
      } catch (Failure e) {
        answer.completeExceptionally(e);
      }
    });
    return await(answer);
  }

  /** Waits for one of this loop's futures, and withdraws it if interrupted. */
  static <T extends @Nullable Object> T await(CompletableFuture<T> future)
      throws Failure, InterruptedException {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw FailureMessages.of(Objects.requireNonNullElse(e.getCause(), e));
    } finally {
      future.cancel(false);
    }
  }

  /** A future that fails if the run ends first. */
  synchronized <T extends @Nullable Object> CompletableFuture<T> newFuture() {
    CompletableFuture<T> future = new CompletableFuture<>();
    if (ended) {
      future.completeExceptionally(hasEnded());
    } else {
      unfinished.put(future, true);
      var _ = future.whenComplete((_, _) -> forget(future));
    }
    return future;
  }

  private synchronized void forget(CompletableFuture<?> future) {
    unfinished.remove(future);
  }

  synchronized void end() {
    ended = true;
    for (CompletableFuture<?> future : List.copyOf(unfinished.keySet())) {
      future.completeExceptionally(hasEnded());
    }
  }

  private static Failure hasEnded() {
    return new Failure("Tend has stopped");
  }
}
