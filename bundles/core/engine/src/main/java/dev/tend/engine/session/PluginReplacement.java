package dev.tend.engine.session;

import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.execute.JobRunner;
import dev.tend.engine.load.GraphLoader;
import dev.tend.engine.load.PluginCatalog;
import dev.tend.engine.spi.Plugins;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Moves a run off the plugins that no longer serve, and says when their code is out of use. */
record PluginReplacement(
    GraphLoader loader, JobRunner workers, PluginCatalog catalog, EventLoop loop)
    implements Plugins.Listener {
  /** Closing a watch or a GAPI is the plugin's code too, and may hang. */
  private static final long SECONDS_TO_CLOSE = 10;

  @Override
  public CompletionStage<?> changed() {
    CompletableFuture<?> gapiClosed;
    try {
      gapiClosed = loader.rebind();
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return CompletableFuture.completedFuture(true);
    }
    Predicate<InstalledKind<?>> withdrawn = kind -> !catalog.isCurrent(kind);
    loop.execute(() -> workers.scheduler().retire(withdrawn));
    return loop.when(() -> !workers.scheduler().runsRetiredCode())
        .thenCompose(_ ->
            CompletableFuture.allOf(gapiClosed, workers.watchesClosed())
                .orTimeout(SECONDS_TO_CLOSE, TimeUnit.SECONDS))
        .handle((_, _) -> true)
        .thenCompose(_ -> loop.when(() -> true))
        .thenCompose(_ -> workers.providersClosed())
        .handle((_, _) -> true);
  }
}
