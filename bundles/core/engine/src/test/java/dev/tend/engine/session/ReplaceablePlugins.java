package dev.tend.engine.session;

import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.engine.spi.Plugins;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Plugins that a test can change. */
final class ReplaceablePlugins implements Plugins {
  final Map<String, Resource<?>> kinds = new ConcurrentHashMap<>();
  final Map<String, Gapi> gapis = new ConcurrentHashMap<>();
  private volatile Listener listener;

  /** Completes once the code that was taken away is out of use. */
  CompletableFuture<?> announce() {
    return listener.changed().toCompletableFuture();
  }

  @Override
  public Set<String> kindNames() {
    return kinds.keySet();
  }

  @Override
  public Optional<Resource<?>> kind(String name) {
    return Optional.ofNullable(kinds.get(name));
  }

  @Override
  public Set<String> gapiNames() {
    return gapis.keySet();
  }

  @Override
  public Optional<Gapi> gapi(String name) {
    return Optional.ofNullable(gapis.get(name));
  }

  @Override
  public Subscription subscribe(Listener listener) {
    this.listener = listener;
    return () -> {};
  }
}
