package dev.tend.engine.osgi;

import dev.tend.api.machine.Machine;
import dev.tend.engine.Engine;
import dev.tend.engine.internal.InternalEngine;
import dev.tend.engine.session.LocalEngine;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.Plugins;
import dev.tend.engine.world.WorldLink;
import org.osgi.annotation.bundle.Capability;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Publishes the engine, made from the services that it needs. */
@Component(service = {})
@Capability(
    namespace = "osgi.service",
    attribute =
        "objectClass:List<String>=\"dev.tend.engine.Engine,dev.tend.engine.internal.InternalEngine\"",
    uses = Engine.class)
public final class EngineComponent {
  private final ServiceRegistration<?> registration;

  @Activate
  public EngineComponent(
      BundleContext context,
      @Reference Plugins plugins,
      @Reference Machine machine,
      @Reference Ledger.Opener ledgers,
      @Reference WorldLink.Opener worlds) {
    registration =
        context.registerService(
            new String[] {Engine.class.getName(), InternalEngine.class.getName()},
            new LocalEngine(plugins, machine, ledgers, worlds),
            null);
  }

  @Deactivate
  void deactivate() {
    registration.unregister();
  }
}
