package dev.tend.host;

import dev.tend.api.Failure;
import org.osgi.annotation.versioning.ProviderType;

/** The sets of bundles that ship with Tend, and start only when something needs them. */
@ProviderType
public interface FeatureStarter {
  /** Starts a feature's bundles, unless they run already. Their services exist on return. */
  void start(String name) throws Failure;
}
