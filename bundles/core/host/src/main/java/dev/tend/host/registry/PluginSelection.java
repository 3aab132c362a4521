package dev.tend.host.registry;

import dev.tend.host.registry.PluginService.Role;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.InvalidSyntaxException;
import org.osgi.framework.ServiceReference;

/**
 * Which service serves each kind and GAPI at one moment. A deployed bundle outranks a built-in one;
 * then the higher version wins; then the file whose name sorts first.
 */
public final class PluginSelection {
  /** A deployed bundle's location starts with this. */
  public static final String DEPLOYED = "deploy:";

  private final Map<Bundle, String> files;
  private final FeatureIndex featureIndex;
  private final List<PluginService> offers = new ArrayList<>();
  private final Map<Role, Map<String, PluginService>> winners = new EnumMap<>(Role.class);

  /** A deployed bundle is considered only if {@code files} has it. */
  PluginSelection(BundleContext context, Map<Bundle, String> files, FeatureIndex featureIndex) {
    this.files = files;
    this.featureIndex = featureIndex;
    for (Role role : Role.values()) {
      Map<String, PluginService> named = new HashMap<>();
      winners.put(role, named);
      for (ServiceReference<?> reference : references(context, role.type)) {
        Bundle bundle = reference.getBundle();
        if (bundle != null
            && (files.containsKey(bundle) || !isDeployed(bundle))
            && reference.getProperty(role.property) instanceof String name) {
          PluginService offer = new PluginService(role, name, bundle, reference);
          PluginService rival = named.get(name);
          offers.add(offer);
          named.put(name, rival == null || outranks(offer, rival) ? offer : rival);
        }
      }
    }
  }

  public static boolean isDeployed(Bundle bundle) {
    return bundle.getLocation().startsWith(DEPLOYED);
  }

  static <T> Collection<ServiceReference<T>> references(BundleContext context, Class<T> type) {
    try {
      return context.getServiceReferences(type, null);
    } catch (InvalidSyntaxException thereIsNoFilter) {
      throw new AssertionError(thereIsNoFilter);
    }
  }

  private boolean outranks(PluginService one, PluginService other) {
    String file = files.get(one.bundle());
    String otherFile = files.get(other.bundle());
    if ((file == null) != (otherFile == null)) {
      return file != null;
    }
    int byVersion = one.bundle().getVersion().compareTo(other.bundle().getVersion());
    if (byVersion != 0) {
      return byVersion > 0;
    }
    return (file == null || file.equals(otherFile))
        ? one.reference().compareTo(other.reference()) > 0
        : file.compareTo(Objects.requireNonNull(otherFile)) < 0;
  }

  Map<String, PluginService> serving(Role role) {
    return Objects.requireNonNull(winners.get(role));
  }

  /** The names that the bundle serves, sorted. */
  public List<String> servedBy(Bundle bundle, Role role) {
    return serving(role).values().stream()
        .filter(offer -> offer.bundle().equals(bundle))
        .map(PluginService::name)
        .sorted()
        .toList();
  }

  /** Says where the bundle has lost to another, or has displaced a built-in one. */
  public List<String> conflictsOf(Bundle bundle) {
    List<String> notes = new ArrayList<>();
    for (PluginService offer : offers) {
      PluginService winner = Objects.requireNonNull(serving(offer.role()).get(offer.name()));
      if (offer.bundle().equals(bundle) && !offer.equals(winner)) {
        notes.add(offer + " is served by " + files.get(winner.bundle()) + why(winner, offer));
      } else if (offer.bundle().equals(bundle) && isBuiltIn(offer)) {
        notes.add("it serves " + offer + " in place of the built-in one");
      }
    }
    return notes;
  }

  /** Whether Tend ships something under the same name, started or not. */
  private boolean isBuiltIn(PluginService offer) {
    return featureIndex.of(offer.role()).containsKey(offer.name())
        || offers.stream()
            .anyMatch(other ->
                other.role() == offer.role()
                    && other.name().equals(offer.name())
                    && !files.containsKey(other.bundle()));
  }

  private static String why(PluginService winner, PluginService loser) {
    if (winner.bundle().equals(loser.bundle())) {
      return ", which offers it twice";
    }
    return winner.bundle().getVersion().equals(loser.bundle().getVersion())
        ? ", which has the same version and a name that sorts first"
        : ", which has a higher version";
  }
}
