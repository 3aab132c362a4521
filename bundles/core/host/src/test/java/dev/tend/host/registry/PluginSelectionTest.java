package dev.tend.host.registry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.kind.Resource;
import dev.tend.host.Stubs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.Version;

class PluginSelectionTest {
  private final List<ServiceReference<?>> kinds = new ArrayList<>();
  private final Map<Bundle, String> deployed = new HashMap<>();
  @TempDir Path features;

  private Bundle offerKind(String location, String version) {
    Bundle bundle =
        Stubs.of(Bundle.class, Map.of("getLocation", location, "getVersion", new Version(version)));
    kinds.add(Stubs.of(ServiceReference.class, Map.of("getBundle", bundle, "getProperty", "pkg")));
    return bundle;
  }

  private Bundle deploy(String file, String version) {
    Bundle bundle = offerKind(PluginSelection.DEPLOYED + file, version);
    deployed.put(bundle, file);
    return bundle;
  }

  private PluginSelection select() {
    Stubs.Answer services = type -> type[0].equals(Resource.class) ? kinds : List.of();
    BundleContext context = Stubs.of(BundleContext.class, Map.of("getServiceReferences", services));
    return new PluginSelection(context, deployed, new FeatureIndex(features));
  }

  @Test
  void aDeployedBundleReplacesABuiltInOneOfAnyVersion() {
    offerKind("reference:built-in.jar", "9");
    Bundle plugin = deploy("a.jar", "1");

    assertThat(select().servedBy(plugin, PluginService.Role.KIND)).containsExactly("pkg");
    assertThat(select().conflictsOf(plugin))
        .containsExactly("it serves the kind \"pkg\" in place of the built-in one");
  }

  @Test
  void aKindOfAFeatureThatHasNotStartedCountsAsBuiltIn() throws IOException {
    Files.createFile(
        Files.createDirectory(features.resolve("packages")).resolve("tend-resource-pkg-1.0.jar"));
    Bundle plugin = deploy("a.jar", "1");

    assertThat(select().conflictsOf(plugin)).singleElement().asString().contains("built-in");
  }

  @Test
  void theHigherVersionWinsAndThenTheFirstName() {
    Bundle older = deploy("a.jar", "1");
    Bundle later = deploy("c.jar", "2");
    Bundle winner = deploy("b.jar", "2");

    assertThat(select().conflictsOf(winner)).isEmpty();
    assertThat(select().conflictsOf(older))
        .singleElement()
        .asString()
        .endsWith("b.jar, which has a higher version");
    assertThat(select().conflictsOf(later))
        .singleElement()
        .asString()
        .endsWith("a name that sorts first");
  }

  @Test
  void aBundleThatIsStillBeingTestedServesNothing() {
    offerKind(PluginSelection.DEPLOYED + "a.jar", "1");

    assertThat(select().serving(PluginService.Role.KIND)).isEmpty();
  }
}
