package dev.tend.host.registry;

import dev.tend.host.registry.PluginService.Role;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The kinds, GAPIs and services that features would bring. A jar named {@code
 * tend-resource-NAME-VERSION.jar} holds that kind, and likewise {@code tend-gapi-} and {@code
 * tend-service-}, so no jar is opened to find out.
 */
final class FeatureIndex {
  private final Map<String, String> kinds = new TreeMap<>();
  private final Map<String, String> gapis = new TreeMap<>();
  private final Map<String, String> services = new TreeMap<>();

  FeatureIndex(Path features) {
    for (String feature : namesIn(features)) {
      for (String jar : namesIn(features.resolve(feature))) {
        note(kinds, "tend-resource-", jar, feature);
        note(gapis, "tend-gapi-", jar, feature);
        note(services, "tend-service-", jar, feature);
      }
    }
  }

  /** For each name, the feature that brings it. */
  Map<String, String> of(Role role) {
    return role == Role.KIND ? kinds : gapis;
  }

  /** The features whose services are named in a bundle's {@code Import-Package} header. */
  List<String> featuresImportedBy(String header) {
    return Pattern.compile("dev\\.tend\\.service\\.(\\w+)")
        .matcher(header)
        .results()
        .flatMap(service -> Stream.ofNullable(services.get(service.group(1))))
        .toList();
  }

  private static void note(Map<String, String> names, String start, String jar, String feature) {
    int end = jar.indexOf('-', start.length());
    if (jar.startsWith(start) && end > 0) {
      names.put(jar.substring(start.length(), end), feature);
    }
  }

  private static String[] namesIn(Path folder) {
    String[] names = folder.toFile().list();
    return names == null ? new String[0] : names;
  }
}
