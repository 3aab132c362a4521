package dev.tend.engine.load;

import dev.tend.api.Failure;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The load thread, which handles one message at a time, in the order of their arrival. */
final class LoadMailbox {
  /** Parsers, templates and binding recurse, within the GAPI's own limits on nesting. */
  static final long STACK_SIZE = 16L << 20;

  interface Message {
    void handle() throws InterruptedException;
  }

  interface Request<T> {
    T answer() throws Failure, InterruptedException;
  }

  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().name("tend-load").stackSize(STACK_SIZE).daemon().factory());

  /** A closed mailbox drops the message. */
  void post(Message message) {
    postAfter(0, message);
  }

  void postAfter(long nanos, Message message) {
    try {
      var _ = thread.schedule(() -> handle(message), nanos, TimeUnit.NANOSECONDS);
    } catch (RejectedExecutionException _) {
      // The run has ended.
    }
  }

  private static void handle(Message message) {
    try {
      message.handle();
    } catch (InterruptedException _) {
      // Only closing the mailbox interrupts this thread.
    } catch (RuntimeException | Error bug) {
      // The executor would keep it in a future that nobody reads.
      Thread current = Thread.currentThread();
      current.getUncaughtExceptionHandler().uncaughtException(current, bug);
    }
  }

  /** Waits for the answer, and throws what the request has thrown. */
  <T> T ask(Request<T> request) throws Failure, InterruptedException {
    try {
      return thread.submit(request::answer).get();
    } catch (RejectedExecutionException | CancellationException closed) {
      throw stopped();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case Failure failure -> throw failure;
        case RuntimeException bug -> throw bug;
        case Error error -> throw error;
        case null, default -> throw stopped();
      }
    }
  }

  /** Like {@link #ask}, for a message that has no answer. */
  void postAndWait(Message message) throws Failure, InterruptedException {
    var _ =
        ask(() -> {
          message.handle();
          return true;
        });
  }

  static Failure stopped() {
    return new Failure("Tend has stopped");
  }

  /** Drops the waiting messages, interrupts the present one, and waits this long for it to end. */
  void close(long seconds) throws InterruptedException {
    for (Runnable dropped : thread.shutdownNow()) {
      ((Future<?>) dropped).cancel(false);
    }
    var _ = thread.awaitTermination(seconds, TimeUnit.SECONDS);
  }
}
