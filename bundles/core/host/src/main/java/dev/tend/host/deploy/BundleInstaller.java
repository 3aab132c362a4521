package dev.tend.host.deploy;

import dev.tend.api.Failure;
import dev.tend.host.registry.PluginSelection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Puts jars into the framework, and takes them out again. */
final class BundleInstaller {
  /** Starts the features of Tend that export what a bundle imports. */
  interface ImportSupplier {
    void startFeaturesImportedBy(Bundle bundle) throws Failure;
  }

  private final BundleContext context;
  private final ImportSupplier features;
  private final DeployResolverHook resolverHook = new DeployResolverHook();
  private final MissingRequirements requirements;
  private final PluginSmokeTest smokeTest;

  /** Jars whose activation never ended. Trying one again would delay every later deployment. */
  private final Set<CachedJar> hanging = new HashSet<>();

  private long serial;

  BundleInstaller(
      BundleContext context, ImportSupplier features, ServiceComponentRuntime components) {
    this.context = context;
    this.features = features;
    requirements =
        new MissingRequirements(context.getBundle(0).adapt(FrameworkWiring.class), resolverHook);
    smokeTest = new PluginSmokeTest(context, components);
    context.registerService(ResolverHookFactory.class, resolverHook, null);
  }

  InstalledJar install(String file, CachedJar jar) throws JarRefusedException {
    if (hanging.contains(jar)) {
      throw new JarRefusedException(ActivationTimeout.HANGS);
    }
    try (InputStream content = Files.newInputStream(jar.copy())) {
      String location = PluginSelection.DEPLOYED + file + "#" + ++serial;
      return new InstalledJar(file, jar, context.installBundle(location, content));
    } catch (BundleException | IOException | IllegalArgumentException e) {
      throw new JarRefusedException(
          "it cannot be installed: " + Objects.requireNonNullElse(e.getCause(), e).getMessage());
    }
  }

  /** A jar that has been taken away gets another chance if it comes back. */
  void forgetAllBut(Collection<CachedJar> present) {
    hanging.retainAll(present);
  }

  void wireOnlyTo(Collection<InstalledJar> bundles) {
    resolverHook.showOnly(bundles);
  }

  /** Resolves and starts a bundle. */
  void start(InstalledJar installed) throws JarRefusedException, InterruptedException {
    try {
      features.startFeaturesImportedBy(installed.bundle());
    } catch (Failure e) {
      throw new JarRefusedException("it cannot resolve: " + e.message());
    }
    requirements.refuseIfAny(installed.bundle());
    ActivationTimeout.run(installed, hanging, () -> startOrExplain(installed.bundle()));
  }

  private static void startOrExplain(Bundle bundle) throws BundleException, JarRefusedException {
    try {
      bundle.start(Bundle.START_TRANSIENT);
    } catch (BundleException e) {
      if (e.getType() != BundleException.RESOLVE_ERROR) {
        throw e;
      }
      throw new JarRefusedException(
          "it cannot resolve: " + String.valueOf(e.getMessage()).replaceAll("\\s+", " "));
    }
  }

  /** Call it once all new bundles have started, since this one may need their services. */
  void smokeTest(InstalledJar installed) throws JarRefusedException, InterruptedException {
    ActivationTimeout.run(installed, hanging, () -> smokeTest.run(installed.bundle()));
  }

  /** Does not wait, since stopping is the plugin's code too. */
  void unload(Collection<InstalledJar> bundles) {
    for (InstalledJar installed : bundles) {
      Thread.ofPlatform().daemon().name("tend-unload").start(() -> uninstall(installed.bundle()));
    }
  }

  /** Felix unloads a bundle's classes by itself, once no installed bundle is wired to it. */
  private static void uninstall(Bundle bundle) {
    try {
      bundle.uninstall();
    } catch (BundleException | IllegalStateException _) {
      // It is stuck in its own activator, or the framework is stopping. It serves nothing.
    }
  }
}
