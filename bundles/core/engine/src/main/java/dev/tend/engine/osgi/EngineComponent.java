package dev.tend.engine.osgi;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.api.machine.Machine;
import dev.tend.engine.Engine;
import dev.tend.engine.Ledger;
import dev.tend.engine.run.LocalEngine;
import dev.tend.engine.run.Plugins;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/**
 * Publishes the engine, and finds its plugins in the service registry. None starts until it is
 * used.
 */
@Component(service = {})
@Capability(
    namespace = "osgi.service",
    attribute = "objectClass:List<String>=\"dev.tend.engine.Engine\"",
    uses = Engine.class)
public final class EngineComponent implements Plugins {
  private static final String KIND = "tend.kind";
  private static final String GAPI = "tend.gapi.name";

  private final BundleContext context;
  private final ServiceRegistration<Engine> registration;

  @Activate
  public EngineComponent(
      BundleContext context, @Reference Machine machine, @Reference Ledger.Opener ledgers) {
    this.context = context;
    registration =
        context.registerService(Engine.class, new LocalEngine(this, machine, ledgers), null);
  }

  @Deactivate
  void deactivate() {
    registration.unregister();
  }

  @Override
  public Set<String> kindNames() {
    return byName(Resource.class, KIND).keySet();
  }

  @Override
  public Optional<Resource<?>> kind(String name) {
    var reference = byName(Resource.class, KIND).get(name);
    return Optional.ofNullable(
        reference == null ? null : (Resource<?>) context.getService(reference));
  }

  @Override
  public Set<String> gapiNames() {
    return byName(Gapi.class, GAPI).keySet();
  }

  @Override
  public Optional<Gapi> gapi(String name) {
    var reference = byName(Gapi.class, GAPI).get(name);
    return Optional.ofNullable(reference == null ? null : context.getService(reference));
  }

  /** Of two services with one name, the one that OSGi ranks higher serves. */
  private <T> Map<String, ServiceReference<T>> byName(Class<T> type, String property) {
    Collection<ServiceReference<T>> references;
    try {
      references = context.getServiceReferences(type, null);
    } catch (InvalidSyntaxException thereIsNoFilter) {
      throw new AssertionError(thereIsNoFilter);
    }
    Map<String, ServiceReference<T>> named = new HashMap<>();
    for (ServiceReference<T> reference : references) {
      if (reference.getProperty(property) instanceof String name) {
        ServiceReference<T> rival = named.get(name);
        named.put(name, rival == null || reference.compareTo(rival) > 0 ? reference : rival);
      }
    }
    return named;
  }
}
