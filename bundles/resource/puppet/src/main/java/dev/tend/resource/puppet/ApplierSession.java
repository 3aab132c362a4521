package dev.tend.resource.puppet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tend.api.kind.Provider;
import dev.tend.api.machine.Machine;
import dev.tend.kit.json.JsonObject;
import dev.tend.service.puppet.PuppetProcess;
import dev.tend.service.puppet.PuppetReply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The one Puppet process that resources share. They use it in turn, since its noop is global. */
final class ApplierSession implements Provider.Session {
  /** Puppet keeps facts and plugins for the life of a process, which it expects to be one run. */
  private static final Duration LONGEST_LIFE = Duration.ofMinutes(30);

  /** How Puppet is started. Plans show this class's name. */
  record Setup(List<String> settings, Optional<String> environment)
      implements Provider<ApplierSession> {
    @Override
    public ApplierSession open(Machine machine) {
      return new ApplierSession(this);
    }
  }

  private final RepeatingChanges repeating = new RepeatingChanges();
  private final Setup setup;
  private final ReentrantLock lock = new ReentrantLock(true);
  private volatile @Nullable PuppetProcess puppet;
  private String loaded = "";
  private long started;

  ApplierSession(Setup setup) {
    this.setup = setup;
  }

  RepeatingChanges repeating() {
    return repeating;
  }

  PuppetReply request(String catalog, JsonObject request) throws IOException, InterruptedException {
    lock.lockInterruptibly();
    try {
      return processFor(catalog).request(request);
    } finally {
      lock.unlock();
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
    List<JsonObject> resources =
        JsonObject.parse(catalog.getBytes(UTF_8)).list("resources", JsonObject.class);
    JsonObject load = JsonObject.of("op", "load", "catalog", resources);
    load =
        setup.environment().isEmpty() ? load : load.with("environment", setup.environment().get());
    var _ = fresh.request(load).result();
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
