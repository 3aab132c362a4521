package dev.tend.host.deploy;

import dev.tend.host.registry.PluginSelection;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Version;
import org.osgi.framework.wiring.BundleCapability;
import org.osgi.framework.wiring.BundleRequirement;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.FrameworkWiring;

/** Explains which requirements of a bundle nothing provides, and what to do about each. */
record MissingRequirements(FrameworkWiring framework, DeployResolverHook resolverHook) {
  private static final Pattern LEAST_VERSION = Pattern.compile("(?<!!)\\(version>?=([\\d.]+)\\)");
  private static final Pattern NAME = Pattern.compile("\\(osgi\\.wiring\\.\\w+=([^)]+)\\)");
  private static final int MOST_SHOWN = 3;

  /** If each requirement has a candidate, their combination may still fail. */
  void refuseIfAny(Bundle bundle) throws JarRefusedException {
    String missing =
        bundle.adapt(BundleRevision.class).getDeclaredRequirements(null).stream()
            .filter(need -> isMandatory(need) && !isMet(need))
            .map(this::describe)
            .distinct()
            .limit(MOST_SHOWN)
            .collect(Collectors.joining("; "));
    if (!missing.isEmpty()) {
      throw new JarRefusedException("it cannot resolve: " + missing);
    }
  }

  private static boolean isMandatory(BundleRequirement need) {
    Map<String, String> directives = need.getDirectives();
    return directives.getOrDefault("resolution", "mandatory").equals("mandatory")
        && directives.getOrDefault("effective", "resolve").equals("resolve");
  }

  private boolean isMet(BundleRequirement need) {
    return framework.findProviders(need).stream()
        .anyMatch(candidate -> resolverHook.maySatisfy(candidate, need));
  }

  private String describe(BundleRequirement need) {
    String filter = need.getDirectives().getOrDefault("filter", "");
    Optional<String> least = find(LEAST_VERSION, filter);
    if (need.getNamespace().equals("osgi.ee") && least.isPresent()) {
      return "it needs Java %s, and Tend runs on Java %d; compile it for that"
          .formatted(least.get(), Runtime.version().feature());
    }
    String name = find(NAME, filter).orElse(null);
    if (name == null) {
      return "it needs the capability " + need.getNamespace() + " " + filter;
    }
    String wanted = name + least.map(version -> " " + version).orElse("");
    Version offered = name.startsWith("dev.tend.") ? shippedVersionOf(name) : null;
    if (offered != null && least.isPresent()) {
      return offered.compareTo(Version.parseVersion(least.get())) < 0
          ? "it needs a newer API (%s) than this Tend's %s; upgrade Tend".formatted(wanted, offered)
          : "it was built for another API (%s) than this Tend's %s; build it again"
              .formatted(wanted, offered);
    }
    return DeployResolverHook.isApi(name)
        ? "it needs a newer API (" + wanted + ") than this Tend's; upgrade Tend"
        : "it needs " + wanted + ", which no bundle provides; deploy one that does, or embed it";
  }

  private @Nullable Version shippedVersionOf(String name) {
    for (Bundle bundle : framework.getBundle().getBundleContext().getBundles()) {
      BundleRevision revision = bundle.adapt(BundleRevision.class);
      if (revision == null || PluginSelection.isDeployed(bundle)) {
        continue;
      }
      for (BundleCapability export :
          revision.getDeclaredCapabilities(BundleRevision.PACKAGE_NAMESPACE)) {
        if (name.equals(export.getAttributes().get(BundleRevision.PACKAGE_NAMESPACE))) {
          return (Version) export.getAttributes().get("version");
        }
      }
    }
    return null;
  }

  private static Optional<String> find(Pattern pattern, String filter) {
    return pattern.matcher(filter).results().map(match -> match.group(1)).findFirst();
  }
}
