package dev.tend.engine.session;

import dev.tend.api.Failure;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.execute.JobRunner;
import dev.tend.engine.execute.ProviderPool;
import dev.tend.engine.load.GraphLoader;
import dev.tend.engine.load.PluginCatalog;
import dev.tend.engine.spi.Plugins;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Moves a run off the plugins that no longer serve, and says when their code is out of use. */
record PluginReplacement(
    GraphLoader loader,
    JobRunner jobs,
    ProviderPool providers,
    PluginCatalog catalog,
    EventLoop loop)
    implements Plugins.Listener {
  /** Closing a watch or a GAPI is the plugin's code too, and may hang. */
  private static final long SECONDS_TO_CLOSE = 10;

  @Override
  public CompletionStage<?> changed() {
    CompletableFuture<?> gapiClosed;
    try {
      gapiClosed = loader.pluginsChanged();
    } catch (Failure stopped) {
      return CompletableFuture.completedFuture(true);
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return CompletableFuture.completedFuture(true);
    }
    Predicate<InstalledKind<?>> withdrawn = kind -> !catalog.isCurrent(kind);
    loop.execute(() -> jobs.scheduler().retire(withdrawn));
    return loop.when(() -> !jobs.scheduler().runsRetiredCode())
        .thenCompose(_ ->
            CompletableFuture.allOf(gapiClosed, jobs.watchesClosed())
                .orTimeout(SECONDS_TO_CLOSE, TimeUnit.SECONDS))
        .handle((_, _) -> true)
        .thenCompose(_ -> loop.when(() -> true))
        .thenCompose(_ -> providers.closed())
        .handle((_, _) -> true);
  }
}
