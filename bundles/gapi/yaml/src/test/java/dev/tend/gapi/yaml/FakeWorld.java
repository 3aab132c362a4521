package dev.tend.gapi.yaml;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Value;
import dev.tend.api.world.World;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A World that a test lays out, and that a GAPI may only read. */
final class FakeWorld implements World {
  final SortedMap<String, String> strings = new TreeMap<>();
  final SortedMap<String, Value.Mapping> hosts = new TreeMap<>();
  final List<String> watched = new ArrayList<>();
  boolean shared;
  boolean reached = true;

  private <T> T known(T answer) throws Failure {
    if (!reached) {
      throw new Failure("unreachable");
    }
    return answer;
  }

  @Override
  public boolean isShared() {
    return shared;
  }

  @Override
  public String hostname() {
    return "here";
  }

  @Override
  public Optional<String> get(String key) throws Failure {
    return Optional.ofNullable(strings().get(key));
  }

  @Override
  public SortedMap<String, String> strings() throws Failure {
    return known(strings);
  }

  @Override
  public SortedMap<String, Value.Mapping> hosts() throws Failure {
    return known(hosts);
  }

  @Override
  public SortedMap<String, String> entries(String key) {
    throw new AssertionError("a graph reads no entries");
  }

  @Override
  public void set(String key, Optional<String> value) {
    throw new AssertionError("a graph writes nothing");
  }

  @Override
  public boolean compareAndSet(String key, Optional<String> expected, Optional<String> value) {
    throw new AssertionError("a graph writes nothing");
  }

  @Override
  public boolean compareAndSetEntry(String key, Optional<String> expected, Optional<String> value) {
    throw new AssertionError("a graph writes nothing");
  }

  @Override
  public Subscription watch(String key, Signal signal) {
    watched.add(key);
    return () -> watched.remove(key);
  }

  @Override
  public SortedMap<String, List<Declaration>> exports(String kind) {
    throw new AssertionError("a YAML graph leaves collecting to the engine");
  }

  @Override
  public Subscription watchExports(Signal signal) {
    throw new AssertionError("a YAML graph leaves collecting to the engine");
  }

  @Override
  public Subscription watchHosts(Signal signal) {
    return watch("(hosts)", signal);
  }
}
