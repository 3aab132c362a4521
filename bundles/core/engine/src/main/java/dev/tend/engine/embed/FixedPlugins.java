package dev.tend.engine.embed;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.engine.spi.Plugins;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Plugins that never change. */
record FixedPlugins(Map<String, Resource<?>> kinds, Map<String, Gapi> gapis) implements Plugins {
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
    return new TreeSet<>(gapis.keySet());
  }

  @Override
  public Optional<Gapi> gapi(String name) {
    return Optional.ofNullable(gapis.get(name));
  }
}
