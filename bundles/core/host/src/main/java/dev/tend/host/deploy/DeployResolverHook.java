package dev.tend.host.deploy;

import dev.tend.host.registry.PluginSelection;
import java.util.Collection;
import java.util.Set;
import java.util.stream.Collectors;
import org.osgi.framework.Bundle;
import org.osgi.framework.hooks.resolver.ResolverHook;
import org.osgi.framework.hooks.resolver.ResolverHookFactory;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;

/**
 * Keeps bundles from being wired to code that is being replaced, Tend's own bundles from being
 * wired to deployed ones, and plugins from replacing the API.
 */
final class DeployResolverHook implements ResolverHookFactory, ResolverHook {
  private volatile Set<Bundle> visible = Set.of();

  /** Of the deployed bundles, only these can be wired to from now on. */
  void showOnly(Collection<InstalledJar> bundles) {
    visible = bundles.stream().map(InstalledJar::bundle).collect(Collectors.toSet());
  }

  @Override
  public ResolverHook begin(Collection<BundleRevision> triggers) {
    return this;
  }

  @Override
  public void filterResolvable(Collection<BundleRevision> candidates) {}

  @Override
  public void filterSingletonCollisions(
      BundleCapability singleton, Collection<BundleCapability> rivals) {
    rivals.removeIf(rival -> isHidden(singleton) || isHidden(rival));
  }

  @Override
  public void filterMatches(BundleRequirement need, Collection<BundleCapability> candidates) {
    candidates.removeIf(candidate -> !maySatisfy(candidate, need));
  }

  boolean maySatisfy(BundleCapability candidate, BundleRequirement need) {
    if (!PluginSelection.isDeployed(candidate.getRevision().getBundle())) {
      return true;
    }
    Object exported = candidate.getAttributes().get(BundleRevision.PACKAGE_NAMESPACE);
    return PluginSelection.isDeployed(need.getRevision().getBundle())
        && !isHidden(candidate)
        && !isApi(String.valueOf(exported));
  }

  /** Whether only Tend may supply this package. */
  static boolean isApi(String packageName) {
    return packageName.matches("dev\\.tend\\.(api|kit|service)(\\..*)?");
  }

  private boolean isHidden(BundleCapability capability) {
    Bundle bundle = capability.getRevision().getBundle();
    return PluginSelection.isDeployed(bundle) && !visible.contains(bundle);
  }

  @Override
  public void end() {}
}
