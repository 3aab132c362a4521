package dev.tend.host.deploy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Writes small jars that only their owner can change. */
final class TestJars {
  private TestJars() {}

  /** The headers are pairs of a name and a value. */
  static Path write(Path file, String... headers) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    for (int i = 0; i < headers.length; i += 2) {
      manifest.getMainAttributes().putValue(headers[i], headers[i + 1]);
    }
    new JarOutputStream(Files.newOutputStream(file), manifest).close();
    return chmod(file, 0644);
  }

  static Path bundle(Path file, String name) throws IOException {
    return write(file, "Bundle-SymbolicName", name);
  }

  static Path folder(Path path) throws IOException {
    return chmod(Files.createDirectory(path), 0755);
  }

  static Path chmod(Path path, int mode) throws IOException {
    return Files.setAttribute(path, "unix:mode", mode);
  }
}
