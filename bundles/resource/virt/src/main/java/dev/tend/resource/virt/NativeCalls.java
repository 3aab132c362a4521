package dev.tend.resource.virt;

import dev.tend.api.Failure;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * Runs each native call on a platform thread of its own. On a virtual thread it would pin one of
 * the few carrier threads while it blocks, and could not be interrupted.
 */
final class NativeCalls {
  interface Call<T> {
    T run() throws Failure;
  }

  private NativeCalls() {}

  static <T> T run(Call<T> call) throws Failure, InterruptedException {
    return run(call, _ -> {});
  }

  /** After an interrupt the call goes on, and its result is handed to {@code discard}. */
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
