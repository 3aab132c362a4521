package dev.tend.engine.embed;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.gapi.GapiName;
import dev.tend.api.kind.Kind;
import dev.tend.api.kind.Resource;
import dev.tend.api.machine.Machine;
import dev.tend.api.world.Store;
import dev.tend.api.world.WorldName;
import dev.tend.engine.Engine;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.session.LocalEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.Plugins;
import dev.tend.engine.world.WorldLink;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.ServiceLoader;

/** An engine that a program has put together itself. Close it once its runs have ended. */
public final class EmbeddedEngine implements AutoCloseable {
  private final Engine engine;
  private final Machine machine;

  private EmbeddedEngine(Plugins plugins) {
    Ledger.Opener ledgers = load(Ledger.Opener.class, "tend-ledger");
    machine = load(Machine.class, "tend-linux");
    engine = new LocalEngine(plugins, machine, ledgers, EmbeddedEngine::openWorld);
  }

  private static WorldLink openWorld(WorldLink.Options options) throws Failure {
    String cure = "to use the World, put the jar tend-world on the class path";
    WorldLink.Factory maker =
        servicesOf(WorldLink.Factory.class).findFirst().orElseThrow(() -> new Failure(cure));
    return maker.make(options, stores(options.choice().name()), stores(WorldChoice.LOCAL.name()));
  }

  private static Store.Opener stores(String name) throws Failure {
    for (Store.Opener stores : servicesOf(Store.Opener.class)) {
      WorldName annotation = stores.getClass().getAnnotation(WorldName.class);
      if (annotation != null && annotation.value().equals(name)) {
        return stores;
      }
    }
    throw new Failure("to use the World, put the jar tend-world-" + name + " on the class path");
  }

  public static Builder builder() {
    return new Builder();
  }

  public Engine engine() {
    return engine;
  }

  /** Ends every watch, and kills the commands that still run. */
  @Override
  public void close() {
    if (machine instanceof Subscription open) {
      open.close();
    }
  }

  private static <T> T load(Class<T> type, String jar) {
    return servicesOf(type)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("put the jar " + jar + " on the class path"));
  }

  private static <T> ServiceLoader<T> servicesOf(Class<T> type) {
    return ServiceLoader.load(type, EmbeddedEngine.class.getClassLoader());
  }

  /** Collects kinds and GAPIs. A later one takes the place of an earlier one of the same name. */
  public static final class Builder {
    private final Map<String, Resource<?>> kinds = new HashMap<>();
    private final Map<String, Gapi> gapis = new HashMap<>();

    private Builder() {}

    /**
     * Adds a kind.
     *
     * @throws IllegalArgumentException if the engine cannot use its record of fields
     */
    public Builder kind(String name, Resource<?> kind) {
      var _ = new InstalledKind<>(name, kind).reference();
      kinds.put(name, kind);
      return this;
    }

    public Builder gapi(String name, Gapi gapi) {
      var _ = List.copyOf(gapi.extensions());
      gapis.put(name, gapi);
      return this;
    }

    /**
     * Adds the kinds and GAPIs that jars on the class path list for {@link ServiceLoader}, as the
     * built-in ones do. Each is known by its {@link Kind} or {@link GapiName}.
     */
    public Builder fromClassPath() {
      for (Resource<?> kind : servicesOf(Resource.class)) {
        kinds.put(annotationOf(kind, Kind.class).value(), kind);
      }
      for (Gapi gapi : servicesOf(Gapi.class)) {
        gapis.put(annotationOf(gapi, GapiName.class).value(), gapi);
      }
      return this;
    }

    private static <A extends Annotation> A annotationOf(Object plugin, Class<A> type) {
      return Objects.requireNonNull(
          plugin.getClass().getAnnotation(type),
          () -> plugin.getClass().getName() + " needs the annotation @" + type.getSimpleName());
    }

    public EmbeddedEngine build() {
      return new EmbeddedEngine(new FixedPlugins(Map.copyOf(kinds), Map.copyOf(gapis)));
    }
  }
}
