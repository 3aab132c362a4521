package dev.tend.host.registry;

import dev.tend.api.Failure;
import dev.tend.api.world.Store;
import dev.tend.engine.WorldChoice;
import dev.tend.engine.world.WorldLink;
import dev.tend.host.FeatureStarter;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Starts the bundles of a World when a graph or a flag first needs it. */
@Component
public final class ShippedWorlds implements WorldLink.Opener {
  private final BundleContext context;
  private final FeatureStarter features;

  @Activate
  public ShippedWorlds(BundleContext context, @Reference FeatureStarter features) {
    this.context = context;
    this.features = features;
  }

  @Override
  public WorldLink open(WorldLink.Options options) throws Failure {
    features.start("world");
    String name = options.choice().name();
    if (name.equals("etcd")) {
      features.start(name);
    }
    WorldLink.Factory factory =
        context.getService(context.getServiceReference(WorldLink.Factory.class));
    return factory.make(options, stores(name), stores(WorldChoice.LOCAL.name()));
  }

  private Store.Opener stores(String name) throws Failure {
    for (ServiceReference<Store.Opener> reference :
        PluginSelection.references(context, Store.Opener.class)) {
      Store.Opener stores =
          name.equals(reference.getProperty("tend.world.name"))
              ? context.getService(reference)
              : null;
      if (stores != null) {
        return stores;
      }
    }
    throw new Failure(
        "the World \"" + name + "\" is not installed; the built-in ones are local and etcd");
  }
}
