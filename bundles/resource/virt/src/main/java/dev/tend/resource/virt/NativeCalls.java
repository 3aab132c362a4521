package dev.tend.resource.virt;

import dev.tend.api.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * Runs native calls on a platform thread of their own. On a virtual thread they would hold one of
 * the few carriers for as long as they block, and could not be interrupted.
 */
final class NativeCalls {
  interface Call<T> {
    T run() throws Failure;
  }

  private NativeCalls() {}

  static <T> T run(Call<T> call) throws Failure, InterruptedException {
    return run(call, _ -> {});
  }

  /** After an interrupt the work goes on, and its result is handed to {@code discard}. */
  static <T> T run(Call<T> call, Consumer<T> discard) throws Failure, InterruptedException {
    CompletableFuture<T> result = new CompletableFuture<>();
    start(() -> {
      try {
        result.complete(call.run());
      } catch (Throwable thrown) {
        result.completeExceptionally(thrown);
      }
    });
    try {
      return result.get();
    } catch (InterruptedException e) {
      var _ = result.thenAcceptAsync(discard, NativeCalls::start);
      throw e;
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Failure failure) {
        throw failure;
      }
      throw new IllegalStateException(e.getCause());
    }
  }

  static void start(Runnable work) {
    Thread.ofPlatform().name("libvirt-call").daemon().start(work);
  }
}
