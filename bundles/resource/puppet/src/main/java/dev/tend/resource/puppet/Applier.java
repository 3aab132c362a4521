package dev.tend.resource.puppet;

import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import dev.tend.service.puppet.Json;
import dev.tend.service.puppet.PuppetProcess;
import dev.tend.service.puppet.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The one Puppet process that resources share. They take turns, since its noop is global. */
final class Applier implements Provider.Session {
  /** Puppet keeps facts and plugins for the life of a process, which it expects to be one run. */
  private static final Duration LONGEST_LIFE = Duration.ofMinutes(30);

  /** How Puppet is started. */
  record Setup(List<String> settings, Optional<String> environment) implements Provider<Applier> {
    @Override
    public Applier open(Machine machine) {
      return new Applier(this);
    }
  }

  private final RepeatingChanges repeating = new RepeatingChanges();
  private final Setup setup;
  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile @Nullable PuppetProcess puppet;
  private String loaded = "";
  private long started;

  private Applier(Setup setup) {
    this.setup = setup;
  }

  RepeatingChanges repeating() {
    return repeating;
  }

  Reply ask(String catalog, Json request) throws IOException, InterruptedException {
    turn.lockInterruptibly();
    try {
      return processFor(catalog).ask(request);
    } finally {
      turn.unlock();
    }
  }

  private PuppetProcess processFor(String catalog) throws IOException, InterruptedException {
    PuppetProcess running = puppet;
    if (running != null
        && running.isAlive()
        && loaded.equals(catalog)
        && System.nanoTime() - started < LONGEST_LIFE.toNanos()) {
      return running;
    }
    close();
    loaded = "";
    PuppetProcess fresh = PuppetProcess.start(setup.settings(), setup.environment().isPresent());
    puppet = fresh;
    started = System.nanoTime();
    List<Json> resources = PuppetKind.parse(catalog).list("resources", Json.class);
    Json load = Json.of("op", "load", "catalog", resources);
    var _ =
        fresh
            .ask(setup.environment().map(name -> load.with("environment", name)).orElse(load))
            .result();
    loaded = catalog;
    return fresh;
  }

  @Override
  public void close() {
    PuppetProcess running = puppet;
    puppet = null;
    if (running != null) {
      running.close();
    }
  }
}
