package dev.tend.itests.plugins;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Jar;
import dev.tend.itests.harness.ProjectPaths;
import dev.tend.itests.plugins.library.Library;
import dev.tend.itests.plugins.sample.ListingGapi;
import dev.tend.itests.plugins.sample.PluginFault;
import dev.tend.itests.plugins.sample.SampleActivator;
import dev.tend.itests.plugins.sample.StampKind;
import dev.tend.itests.plugins.systemd.UnitStateKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A bundle that bnd has built from the test classes, and that a test then varies. */
public final class PluginJar {
  private static final String LIBRARY = Library.class.getPackageName();
  private static final PluginJar SAMPLE =
      build(
          Map.of(
              "Private-Package", StampKind.class.getPackageName(),
              "Bundle-Activator", SampleActivator.class.getName(),
              "Import-Package", "!" + LIBRARY + ", *"));
  private static final PluginJar EXPORTER =
      build(Map.of("Export-Package", LIBRARY + ";version=1.0"));

  private final Manifest manifest;
  private final Map<String, byte[]> entries;

  private PluginJar(Manifest manifest, Map<String, byte[]> entries) {
    this.manifest = new Manifest(manifest);
    this.entries = new TreeMap<>(entries);
  }

  /** Offers {@link StampKind}. */
  public static PluginJar kind(String edition) {
    return of(edition, StampKind.class);
  }

  /** Offers {@link ListingGapi}. */
  public static PluginJar gapi(String edition) {
    return of(edition, ListingGapi.class);
  }

  /** Offers {@link UnitStateKind}. */
  public static PluginJar usingKitAndSystemd() {
    return build(Map.of("Private-Package", UnitStateKind.class.getPackageName()));
  }

  public static PluginJar of(String edition, Class<?>... components) {
    return SAMPLE
        .trait("edition", edition)
        .header(
            "Service-Component",
            Stream.of(components).map(PluginJar::descriptionOf).collect(Collectors.joining(",")));
  }

  /** Exports {@link Library}. */
  public static PluginJar library(String edition) {
    return EXPORTER.trait("edition", edition).header("Bundle-SymbolicName", "library");
  }

  /** Gives its kind another name. */
  public PluginJar named(String kind) {
    return entry(
        descriptionOf(StampKind.class),
        xml -> new String(xml, UTF_8).replace("\"stamp\"", '"' + kind + '"').getBytes(UTF_8));
  }

  public PluginJar usingLibrary() {
    return callingLibrary().header("Import-Package", imports -> imports + "," + LIBRARY);
  }

  /** Calls the library without importing it. */
  public PluginJar callingLibrary() {
    return trait("library", "yes");
  }

  /** The place is {@code start}, {@code stop}, {@code constructor} or {@code graph}. */
  public PluginJar failingIn(String place, PluginFault fault) {
    return trait(place, fault.name());
  }

  /** Hangs in that place, deaf to interrupts, until the file exists. */
  public PluginJar waitingIn(String place, Path gate) {
    return trait(place + "-gate", gate.toString());
  }

  /** A value of null takes the header away. */
  public PluginJar header(String name, String value) {
    return header(name, _ -> value);
  }

  public PluginJar header(String name, UnaryOperator<String> edit) {
    PluginJar copy = new PluginJar(manifest, entries);
    copy.manifest
        .getMainAttributes()
        .compute(new Attributes.Name(name), (_, old) -> edit.apply((String) old));
    return copy;
  }

  /** An edit that gives null takes the entry away. */
  public PluginJar entry(String name, UnaryOperator<byte[]> edit) {
    PluginJar copy = new PluginJar(manifest, entries);
    copy.entries.compute(name, (_, old) -> edit.apply(old == null ? null : old.clone()));
    return copy;
  }

  public byte[] bytes() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JarOutputStream jar = new JarOutputStream(bytes, manifest)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        jar.putNextEntry(new JarEntry(entry.getKey()));
        jar.write(entry.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Writes it in place, as {@code cp} does, and makes its parents. */
  public void copyTo(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes());
  }

  private PluginJar trait(String name, String value) {
    return entry("traits/" + name, _ -> value.getBytes(UTF_8));
  }

  private static String descriptionOf(Class<?> component) {
    return "OSGI-INF/" + component.getName() + ".xml";
  }

  private static PluginJar build(Map<String, String> instructions) {
    try (Builder bnd = new Builder()) {
      bnd.addClasspath(
          Path.of(StampKind.class.getProtectionDomain().getCodeSource().getLocation().toURI())
              .toFile());
      for (String jar : List.of("tend-api.jar", "tend-kit.jar", "tend-systemd.jar")) {
        bnd.addClasspath(ProjectPaths.DISTRIBUTION.resolve("share").resolve(jar).toFile());
      }
      bnd.setProperty("Bundle-SymbolicName", "sample");
      bnd.setProperty("Bundle-Version", "1.0.0");
      bnd.setProperty("-noimportjava", "true");
      instructions.forEach(bnd::setProperty);
      Jar jar = bnd.build();
      assertThat(bnd.getErrors()).isEmpty();
      Map<String, byte[]> entries = new TreeMap<>();
      for (String name : jar.getResources().keySet()) {
        try (InputStream content = jar.getResource(name).openInputStream()) {
          entries.put(name, content.readAllBytes());
        }
      }
      return new PluginJar(jar.getManifest(), entries);
    } catch (Exception e) {
      throw new IllegalStateException("bnd could not build a test plugin", e);
    }
  }
}
