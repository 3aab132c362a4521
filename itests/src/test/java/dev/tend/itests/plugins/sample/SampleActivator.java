package dev.tend.itests.plugins.sample;

import org.osgi.framework.BundleActivator;
import org.osgi.framework.BundleContext;

/** Does nothing, unless the jar has a fault for it. */
public final class SampleActivator implements BundleActivator {
  @Override
  public void start(BundleContext context) throws Exception {
    JarTraits.misbehaveIn("start");
  }

  @Override
  public void stop(BundleContext context) throws Exception {
    JarTraits.misbehaveIn("stop");
  }
}
