package dev.tend.host.registry;

import dev.tend.api.Failure;
import dev.tend.host.FeatureStarter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;

/** Starts features from the distribution, where each is a folder in {@code lib/features}. */
@Component(service = {FeatureStarter.class, ShippedFeatures.class})
public final class ShippedFeatures implements FeatureStarter {
  private final BundleContext context;
  private final Path featuresFolder;
  private final Set<String> started = new HashSet<>();

  /** The keys are the names of the jars, since two features may bring the same bundle. */
  private final Map<String, Bundle> installed = new HashMap<>();

  @Activate
  public ShippedFeatures(BundleContext context) {
    this.context = context;
    featuresFolder =
        Path.of(Objects.requireNonNullElse(context.getProperty("tend.home"), ""), "lib/features");
  }

  FeatureIndex index() {
    return new FeatureIndex(featuresFolder);
  }

  @Override
  public synchronized void start(String name) throws Failure {
    if (started.contains(name)) {
      return;
    }
    Path folder = featuresFolder.resolve(name);
    String[] jars = folder.toFile().list();
    if (jars == null) {
      throw new Failure(folder + " cannot be read; install Tend again");
    }
    Arrays.sort(jars);
    try {
      List<Bundle> bundles = new ArrayList<>();
      for (String jar : jars) {
        if (!installed.containsKey(jar)) {
          installed.put(jar, context.installBundle("reference:" + folder.resolve(jar).toUri()));
        }
        bundles.add(installed.get(jar));
      }
      context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(bundles);
      for (Bundle bundle : bundles) {
        bundle.start(Bundle.START_TRANSIENT);
      }
    } catch (BundleException e) {
      throw new Failure("the feature \"" + name + "\" cannot start: " + e.getMessage());
    }
    started.add(name);
  }
}
