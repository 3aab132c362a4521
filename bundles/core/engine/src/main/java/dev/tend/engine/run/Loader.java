package dev.tend.engine.run;

import dev.tend.api.Failure;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.engine.Settings;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Compiler.MissingKind;
import dev.tend.engine.schedule.Scheduler;
import java.time.Duration;

/** Loads graphs on a thread of its own, so that the graph in force goes on being repaired. */
final class Loader implements Runnable {
  /** Parsers and templates recurse, within the GAPI's own limits on nesting. */
  private static final long STACK_SIZE = 16L << 20;

  private static final Duration TIME_TO_END = Duration.ofSeconds(3);

  /** Hears of each load, on the loader's thread. */
  interface Listener {
    void loading();

    void loaded(CompiledGraph graph, Scheduler.Recalled recalled);

    /** After a fatal problem, no more graphs come. */
    void refused(InvalidGraphException problems, boolean fatal);
  }

  private final Feed feed;
  private final Journal journal;
  private final Settings settings;
  private final Listener listener;
  private final Thread thread;

  Loader(Feed feed, Journal journal, Settings settings, Listener listener) {
    this.feed = feed;
    this.journal = journal;
    this.settings = settings;
    this.listener = listener;
    thread = new Thread(null, this, "tend-loader", STACK_SIZE);
    thread.setDaemon(true);
  }

  void start() {
    thread.start();
  }

  /** Ends any load under way, and closes the GAPI. */
  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join(TIME_TO_END);
  }

  @Override
  public void run() {
    try (feed) {
      feed.open();
      for (boolean first = true; ; first = false) {
        feed.awaitSignal();
        if (first || settings.mode() == Settings.Mode.FOLLOW) {
          load();
        }
      }
    } catch (InvalidGraphException e) {
      listener.refused(e, true);
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | Error e) {
      listener.refused(new InvalidGraphException(Place.NOWHERE, "loading failed: " + e), true);
    }
  }

  private void load() throws InterruptedException {
    listener.loading();
    try {
      boolean once = settings.mode() == Settings.Mode.ONCE;
      CompiledGraph graph = feed.compile(once ? MissingKind.IS_AN_ERROR : MissingKind.WAITS);
      listener.loaded(graph, journal.recall(graph));
    } catch (InvalidGraphException e) {
      listener.refused(e, false);
    } catch (Failure e) {
      listener.refused(new InvalidGraphException(Place.NOWHERE, e.message()), false);
    }
  }
}
