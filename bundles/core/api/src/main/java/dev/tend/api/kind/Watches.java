package dev.tend.api.kind;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.world.World;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.osgi.annotation.versioning.ProviderType;

/** Where a kind says what wakes a resource. The engine ends the watches when the resource goes. */
@ProviderType
public interface Watches {
  /** Wakes when the entry at this path changes, appears or goes. Its parents need not exist. */
  void path(Path path) throws IOException;

  /** Wakes on what the scope covers. */
  void path(Path path, PathWatches.Scope scope) throws IOException;

  /** Wakes at this period, counted from the first check and again from each refresh. */
  void every(Duration period);

  /** Adds a watch of the kind's own making, which reports to {@link #signal}. */
  void add(Subscription subscription);

  /** Wakes the resource. */
  Signal signal();

  Machine machine();

  /** A provider's session, which stays open for as long as this watch does. */
  <T extends Provider.Session> T use(Provider<T> provider) throws Failure, InterruptedException;

  World world();

  /** The resource's {@link Context#privateFolder}. */
  Path privateFolder();
}
