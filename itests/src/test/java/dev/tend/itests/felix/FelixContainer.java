package dev.tend.itests.felix;

import aQute.bnd.header.Parameters;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.launcher.FrameworkSettings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.ops4j.pax.exam.CoreOptions;
import org.ops4j.pax.exam.Option;
import org.ops4j.pax.exam.nat.internal.NativeTestContainer;
import org.ops4j.pax.exam.spi.PaxExamRuntime;
import org.ops4j.pax.tinybundles.TinyBundles;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.InvalidSyntaxException;

/** Pax Exam's container, with the bundles and the framework settings of the distribution. */
final class FelixContainer implements AutoCloseable {
  /** The tests run outside the framework, so it takes these packages from them. */
  private static final Map<String, String> SHARED =
      Map.of(
          "tend-api",
          "dev.tend.api",
          "tend-engine",
          "dev.tend.engine",
          "tend-host",
          "dev.tend.host",
          "tend-control",
          "dev.tend.control");

  private final NativeTestContainer container;

  FelixContainer() throws IOException {
    Map<String, String> settings = FrameworkSettings.create();
    settings.put("tend.home", ProjectPaths.DISTRIBUTION.toString());
    List<Option> options = new ArrayList<>();
    options.add(
        CoreOptions.systemPackage(settings.remove(Constants.FRAMEWORK_SYSTEMPACKAGES_EXTRA)));
    settings.forEach(
        (name, value) -> options.add(CoreOptions.frameworkProperty(name).value(value)));
    for (String artifact : SHARED.keySet()) {
      exportsOf(artifact).stream()
          .filterKey(name -> name.startsWith(SHARED.get(artifact)))
          .mapToObj((name, attributes) -> name + ";version=" + attributes.getVersion())
          .forEach(export -> options.add(CoreOptions.systemPackage(export)));
    }
    options.add(CoreOptions.streamBundle(sqliteOfItsOwn()).noStart());
    for (Path jar : ProjectPaths.coreBundles()) {
      if (!jar.equals(ProjectPaths.coreBundle("tend-api"))) {
        options.add(CoreOptions.bundle("reference:" + jar.toUri()));
      }
    }
    container =
        (NativeTestContainer)
            PaxExamRuntime.createContainer(
                PaxExamRuntime.createServerSystem(options.toArray(Option[]::new)));
    container.start();
  }

  /**
   * A JVM loads a native library for one class loader only, and here there are many frameworks. The
   * driver makes a private copy of a library that it finds as a resource, so a fragment offers one.
   */
  private static InputStream sqliteOfItsOwn() throws IOException {
    System.setProperty("org.sqlite.lib.path", "/nonexistent");
    String machine = System.getProperty("os.arch").replace("amd64", "x86_64");
    return TinyBundles.bundle()
        .symbolicName("sqlite.library")
        .setHeader(Constants.BUNDLE_MANIFESTVERSION, "2")
        .setHeader(Constants.FRAGMENT_HOST, "dev.tend.ledger")
        .addResource(
            "org/sqlite/native/Linux/" + machine + "/libsqlitejdbc.so",
            ProjectPaths.DISTRIBUTION.resolve("lib/native/libsqlitejdbc.so").toUri().toURL())
        .build(TinyBundles.rawBuilder());
  }

  private static Parameters exportsOf(String artifact) throws IOException {
    try (JarFile jar = new JarFile(ProjectPaths.coreBundle(artifact).toFile())) {
      return new Parameters(
          jar.getManifest().getMainAttributes().getValue(Constants.EXPORT_PACKAGE));
    }
  }

  <T> T service(Class<T> type) {
    try {
      // A service may also go by a private class, of which the tests see another copy.
      return type.cast(
          context().getService(context().getAllServiceReferences(type.getName(), null)[0]));
    } catch (InvalidSyntaxException e) {
      throw new AssertionError(e);
    }
  }

  <T> void offer(Class<T> type, T service) {
    context().registerService(type, service, null);
  }

  /** The bundles that have come from the deploy folder, and are still installed. */
  List<Bundle> deployed() {
    return Stream.of(context().getBundles())
        .filter(bundle -> bundle.getLocation().startsWith("deploy:"))
        .toList();
  }

  private BundleContext context() {
    return container.getSystemBundle().getBundleContext();
  }

  @Override
  public void close() {
    container.stop();
  }
}
