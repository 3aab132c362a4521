package dev.tend.host.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.host.Stubs;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Each jar's content is its name, and a bundle fails to start if that is among the broken. */
class BundleSwitchTest {
  private final List<String> broken = new ArrayList<>();
  private final BundleContext context =
      Stubs.of(
          BundleContext.class,
          Map.of(
              "getBundle",
              Stubs.of(Bundle.class, Map.of()),
              "installBundle",
              (Stubs.Answer) this::install));
  private final BundleInstaller installer =
      new BundleInstaller(
          context,
          _ -> {},
          Stubs.of(
              ServiceComponentRuntime.class, Map.of("getComponentDescriptionDTOs", List.of())));
  @TempDir Path cache;

  private Bundle install(Object[] arguments) throws IOException {
    String name = new String(((InputStream) arguments[1]).readAllBytes(), UTF_8);
    BundleRevision revision =
        Stubs.of(BundleRevision.class, Map.of("getDeclaredRequirements", List.of()));
    Stubs.Answer adapt = type -> type[0].equals(BundleRevision.class) ? revision : null;
    Stubs.Answer start =
        _ -> {
          if (broken.contains(name)) {
            throw new BundleException(name + " is broken");
          }
          return null;
        };
    return Stubs.of(
        Bundle.class,
        Map.of(
            "adapt",
            adapt,
            "start",
            start,
            "getState",
            Bundle.ACTIVE,
            "getHeaders",
            FrameworkUtil.asDictionary(Map.of())));
  }

  private CachedJar jar(String name) throws IOException {
    return new CachedJar(Files.writeString(cache.resolve(name), name), name.startsWith("library"));
  }

  private List<InstalledJar> start(Map<String, CachedJar> jars) throws InterruptedException {
    return new BundleSwitch(installer, List.of(), jars, Map.of()).run();
  }

  @Test
  void onlyAChangedJarIsInstalledAgain() throws Exception {
    Map<String, CachedJar> old = Map.of("a.jar", jar("a1"), "b.jar", jar("b1"));
    List<InstalledJar> running = start(old);

    List<InstalledJar> next =
        new BundleSwitch(installer, running, Map.of("a.jar", jar("a1"), "b.jar", jar("b2")), old)
            .run();

    assertThat(next)
        .contains(running.getFirst())
        .extracting(InstalledJar::jar)
        .containsExactly(jar("a1"), jar("b2"));
  }

  @Test
  void theRunningVersionStaysWhenTheNewOneFails() throws Exception {
    Map<String, CachedJar> old = Map.of("a.jar", jar("a1"));
    List<InstalledJar> running = start(old);
    broken.add("a2");
    BundleSwitch change = new BundleSwitch(installer, running, Map.of("a.jar", jar("a2")), old);

    assertThat(change.run()).isEqualTo(running);
    assertThat(change.errors().get("a.jar")).endsWith("a2 is broken");
  }

  @Test
  void theLastGoodJarOfAnEarlierProcessStandsInForABrokenOne() throws Exception {
    broken.add("a2");
    BundleSwitch change =
        new BundleSwitch(
            installer, List.of(), Map.of("a.jar", jar("a2")), Map.of("a.jar", jar("a1")));

    assertThat(change.run()).extracting(InstalledJar::jar).containsExactly(jar("a1"));
  }

  @Test
  void aNewLibraryIsKeptIfAJarFailsWithTheOldOneToo() throws Exception {
    broken.add("a1");
    BundleSwitch change =
        new BundleSwitch(
            installer,
            List.of(),
            Map.of("a.jar", jar("a1"), "library.jar", jar("library2")),
            Map.of("a.jar", jar("a1"), "library.jar", jar("library1")));

    assertThat(change.run()).extracting(InstalledJar::jar).containsExactly(jar("library2"));
    assertThat(change.errors()).containsOnlyKeys("a.jar");
  }
}
