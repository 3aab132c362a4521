package dev.tend.engine.world.sync;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Value;
import dev.tend.api.world.World;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The World as a kind or a GAPI sees it. Nothing is opened until it is used. */
public final class PluginWorldView implements World {
  private final @Nullable LazyWorldLink access;
  private final String hostname;
  private volatile boolean used;

  public PluginWorldView(LazyWorldLink access) {
    this.access = access;
    hostname = "";
  }

  /** For a graph that is only compiled. It knows nothing. */
  public PluginWorldView(String hostname) {
    access = null;
    this.hostname = hostname;
  }

  public boolean wasUsed() {
    return used;
  }

  private World real() throws Failure {
    used = true;
    if (access == null) {
      throw new Failure("the World is not consulted for a graph that is not applied");
    }
    return access.link().world();
  }

  @Override
  public boolean isShared() {
    return access != null && access.isShared();
  }

  @Override
  public String hostname() {
    return access == null ? hostname : access.hostname();
  }

  @Override
  public Optional<String> get(String key) throws Failure {
    return real().get(key);
  }

  @Override
  public SortedMap<String, String> strings() throws Failure {
    return real().strings();
  }

  @Override
  public void set(String key, Optional<String> value) throws Failure, InterruptedException {
    real().set(key, value);
  }

  @Override
  public boolean compareAndSet(String key, Optional<String> expected, Optional<String> value)
      throws Failure, InterruptedException {
    return real().compareAndSet(key, expected, value);
  }

  @Override
  public SortedMap<String, String> entries(String key) throws Failure {
    return real().entries(key);
  }

  @Override
  public boolean compareAndSetEntry(String key, Optional<String> expected, Optional<String> value)
      throws Failure, InterruptedException {
    return real().compareAndSetEntry(key, expected, value);
  }

  @Override
  public SortedMap<String, Value.Mapping> hosts() throws Failure {
    return real().hosts();
  }

  @Override
  public Subscription watch(String key, Signal signal) throws Failure {
    return real().watch(key, signal);
  }

  @Override
  public SortedMap<String, List<Declaration>> exports(String kind) throws Failure {
    return real().exports(kind);
  }

  @Override
  public Subscription watchExports(Signal signal) throws Failure {
    return real().watchExports(signal);
  }

  @Override
  public Subscription watchHosts(Signal signal) throws Failure {
    return real().watchHosts(signal);
  }
}
