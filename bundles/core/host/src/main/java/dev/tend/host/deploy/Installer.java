package dev.tend.host.deploy;

import dev.tend.host.registry.Roster;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Puts jars into the framework, and takes them out again. */
final class Installer {
  private final BundleContext context;
  private final FrameworkWiring framework;
  private final Visibility visibility = new Visibility();
  private final Audition audition;

  /** Jars whose activation never ended. Trying one again would hold up every other drop. */
  private final Set<Jar> hanging = new HashSet<>();

  private long serial;

  Installer(BundleContext context, ServiceComponentRuntime components) {
    this.context = context;
    framework = context.getBundle(0).adapt(FrameworkWiring.class);
    audition = new Audition(context, components);
    context.registerService(ResolverHookFactory.class, visibility, null);
  }

  Loaded install(String file, Jar jar) throws Refusal {
    if (hanging.contains(jar)) {
      throw new Refusal(Leash.HANGS);
    }
    try (InputStream content = Files.newInputStream(jar.copy())) {
      return new Loaded(
          file, jar, context.installBundle(Roster.DEPLOYED + file + "#" + ++serial, content));
    } catch (BundleException | IOException | IllegalArgumentException e) {
      throw new Refusal(
          "it cannot be installed: " + Objects.requireNonNullElse(e.getCause(), e).getMessage());
    }
  }

  /** A jar that has been taken away gets another chance if it comes back. */
  void forgetAllBut(Collection<Jar> present) {
    hanging.retainAll(present);
  }

  void wireOnlyTo(Collection<Loaded> bundles) {
    visibility.showOnly(bundles);
  }

  /** Resolves and starts a bundle. */
  void start(Loaded loaded) throws Refusal, InterruptedException {
    Optional<String> lack = new Lacks(framework, visibility).of(loaded.bundle());
    if (lack.isPresent()) {
      throw new Refusal("it cannot resolve: " + lack.get());
    }
    leashed(loaded, () -> startOrExplain(loaded.bundle()));
  }

  private static void startOrExplain(Bundle bundle) throws BundleException, Refusal {
    try {
      bundle.start(Bundle.START_TRANSIENT);
    } catch (BundleException e) {
      if (e.getType() != BundleException.RESOLVE_ERROR) {
        throw e;
      }
      throw new Refusal(
          "it cannot resolve: " + String.valueOf(e.getMessage()).replaceAll("\\s+", " "));
    }
  }

  /** Call it once the bundles that this one may need services of have started too. */
  void audition(Loaded loaded) throws Refusal, InterruptedException {
    leashed(loaded, () -> audition.hold(loaded.bundle()));
  }

  private void leashed(Loaded loaded, Leash.Task task) throws Refusal, InterruptedException {
    try {
      Leash.run(loaded.file(), task);
    } catch (Refusal e) {
      if (e.why().equals(Leash.HANGS)) {
        hanging.add(loaded.jar());
      }
      throw e;
    }
  }

  /** Does not wait, since stopping is the plugin's code too. */
  void unload(Collection<Loaded> bundles) {
    for (Loaded loaded : bundles) {
      Thread.ofPlatform().daemon().name("tend-unload").start(() -> uninstall(loaded.bundle()));
    }
  }

  /** Felix lets go of a bundle's classes by itself, once no installed bundle is wired to it. */
  private static void uninstall(Bundle bundle) {
    try {
      bundle.uninstall();
    } catch (BundleException | IllegalStateException _) {
      // It is stuck in its own activator, or the framework is stopping. It serves nothing.
    }
  }
}
