package dev.tend.host.registry;

import dev.tend.api.Failure;
import dev.tend.api.Subscription;
import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.engine.Status;
import dev.tend.engine.spi.Plugins;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** The engine's view of the service registry. No plugin starts until it is used. */
@Component(service = {Plugins.class, Registry.class})
public final class Registry implements Plugins {
  private final BundleContext context;
  private final ShippedFeatures features;
  private final Shelf shelf;
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private Map<Bundle, String> deployed = Map.of();
  private volatile @Nullable Roster roster;
  private volatile List<Status.Plugin> reports = List.of();
  private volatile Optional<Path> deployFolder = Optional.empty();

  @Activate
  public Registry(BundleContext context, @Reference ShippedFeatures features) {
    this.context = context;
    this.features = features;
    shelf = features.shelf();
  }

  /** It stays the same until {@link #admit}, so that a graph is bound to one set of plugins. */
  private Roster roster() {
    Roster known = roster;
    return known != null ? known : review();
  }

  private synchronized Roster review() {
    Roster now = new Roster(context, deployed, shelf);
    roster = now;
    return now;
  }

  /** From now on these deployed bundles serve, given with their files. Then call announce. */
  public synchronized Roster admit(Map<Bundle, String> bundles) {
    deployed = Map.copyOf(bundles);
    return review();
  }

  public void report(List<Status.Plugin> reports) {
    this.reports = List.copyOf(reports);
  }

  /** Has the runs bind again. Completes once they use no code that has stopped serving. */
  public CompletableFuture<?> announce() {
    return CompletableFuture.allOf(
        listeners.stream()
            .map(listener -> listener.changed().toCompletableFuture())
            .toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public Set<String> kindNames() {
    return names(Offer.Role.KIND);
  }

  @Override
  public Optional<Resource<?>> kind(String name) {
    return Optional.ofNullable((Resource<?>) service(Offer.Role.KIND, name));
  }

  @Override
  public String versionOf(String kind) {
    Offer offer = offer(Offer.Role.KIND, kind);
    return offer == null
        ? ""
        : offer.bundle().getSymbolicName() + " " + offer.bundle().getVersion();
  }

  @Override
  public Set<String> gapiNames() {
    return names(Offer.Role.GAPI);
  }

  @Override
  public Optional<Gapi> gapi(String name) {
    return Optional.ofNullable((Gapi) service(Offer.Role.GAPI, name));
  }

  private Set<String> names(Offer.Role role) {
    Set<String> names = new LinkedHashSet<>(new TreeSet<>(roster().serving(role).keySet()));
    names.addAll(shelf.of(role).keySet());
    return names;
  }

  /** Starts the feature that brings the name, if nothing else serves it. */
  private @Nullable Offer offer(Offer.Role role, String name) {
    Offer offer = roster().serving(role).get(name);
    String feature = shelf.of(role).get(name);
    if (offer != null || feature == null) {
      return offer;
    }
    try {
      features.start(feature);
    } catch (Failure e) {
      throw new IllegalArgumentException(e.message(), e);
    }
    return review().serving(role).get(name);
  }

  private @Nullable Object service(Offer.Role role, String name) {
    Offer offer = offer(role, name);
    return offer == null ? null : context.getService(offer.reference());
  }

  @Override
  public Subscription subscribe(Listener listener) {
    listeners.add(listener);
    return () -> listeners.remove(listener);
  }

  public void deployFrom(Path folder) {
    deployFolder = Optional.of(folder);
  }

  @Override
  public Optional<Path> deployFolder() {
    return deployFolder;
  }

  @Override
  public List<Status.Plugin> reports() {
    return reports;
  }
}
