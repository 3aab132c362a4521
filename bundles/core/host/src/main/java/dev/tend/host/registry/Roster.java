package dev.tend.host.registry;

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
 * Who serves each name at one moment. A deployed bundle outranks a built-in one; then the higher
 * version wins; then the file whose name sorts first.
 */
public final class Roster {
  /** A deployed bundle's location starts with this. */
  public static final String DEPLOYED = "deploy:";

  private final Map<Bundle, String> files;
  private final Shelf shelf;
  private final List<Offer> offers = new ArrayList<>();
  private final Map<Offer.Role, Map<String, Offer>> winners = new EnumMap<>(Offer.Role.class);

  /** Of the deployed bundles only those count whose files are given. */
  Roster(BundleContext context, Map<Bundle, String> files, Shelf shelf) {
    this.files = files;
    this.shelf = shelf;
    for (Offer.Role role : Offer.Role.values()) {
      Map<String, Offer> named = new HashMap<>();
      winners.put(role, named);
      for (ServiceReference<?> reference : references(context, role.type)) {
        Bundle bundle = reference.getBundle();
        if (bundle != null
            && (files.containsKey(bundle) || !isDeployed(bundle))
            && reference.getProperty(role.property) instanceof String name) {
          Offer offer = new Offer(role, name, bundle, reference);
          Offer rival = named.get(name);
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

  private boolean outranks(Offer one, Offer other) {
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

  Map<String, Offer> serving(Offer.Role role) {
    return Objects.requireNonNull(winners.get(role));
  }

  /** The names that the bundle serves, sorted. */
  public List<String> servedBy(Bundle bundle, Offer.Role role) {
    return serving(role).values().stream()
        .filter(offer -> offer.bundle().equals(bundle))
        .map(Offer::name)
        .sorted()
        .toList();
  }

  /** Says where the bundle has lost to another, or has displaced a built-in one. */
  public List<String> contestsOf(Bundle bundle) {
    List<String> notes = new ArrayList<>();
    for (Offer offer : offers) {
      Offer winner = Objects.requireNonNull(serving(offer.role()).get(offer.name()));
      if (offer.equals(winner)) {
        if (offer.bundle().equals(bundle) && isBuiltIn(offer)) {
          notes.add("it serves " + offer + " in place of the built-in one");
        }
      } else if (offer.bundle().equals(bundle)) {
        notes.add(offer + " is served by " + files.get(winner.bundle()) + why(winner, offer));
      }
    }
    return notes;
  }

  /** Whether Tend ships something under the same name, started or not. */
  private boolean isBuiltIn(Offer offer) {
    return shelf.of(offer.role()).containsKey(offer.name())
        || offers.stream()
            .anyMatch(other ->
                other.role() == offer.role()
                    && other.name().equals(offer.name())
                    && !files.containsKey(other.bundle()));
  }

  private static String why(Offer winner, Offer loser) {
    if (winner.bundle().equals(loser.bundle())) {
      return ", which offers it twice";
    }
    return winner.bundle().getVersion().equals(loser.bundle().getVersion())
        ? ", which has the same version and a name that sorts first"
        : ", which has a higher version";
  }
}
