package dev.tend.host.deploy;

import dev.tend.api.Sha256;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.ZipException;
import org.osgi.framework.Constants;

/**
 * A private, complete copy of a deployed file. The copy is named after its content, so jars are
 * equal if their content is.
 *
 * @param library whether it exports packages, so that others may depend on it
 */
record CachedJar(Path copy, boolean library) {
  private static final long MOST_BYTES = 512L << 20;
  private static final long MOST_UNPACKED_BYTES = 2048L << 20;

  /** Copies first and examines the copy, since the file may still be changing. */
  static CachedJar copyOf(Path file, Path cache) throws JarRefusedException, IOException {
    if (!Files.isRegularFile(file)) {
      throw new JarRefusedException("it is not a regular file");
    }
    if (Files.size(file) > MOST_BYTES) {
      throw new JarRefusedException(
          "it is larger than " + (MOST_BYTES >> 20) + " MiB, the limit for a plugin");
    }
    Path draft = cache.resolve("draft");
    try {
      MessageDigest digest = Sha256.newDigest();
      try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
        Files.copy(in, draft, StandardCopyOption.REPLACE_EXISTING);
      }
      Attributes headers = headersOf(draft);
      Path copy = cache.resolve(Sha256.hex(digest));
      Files.move(draft, copy, StandardCopyOption.REPLACE_EXISTING);
      return new CachedJar(copy, headers.getValue(Constants.EXPORT_PACKAGE) != null);
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Attributes headersOf(Path jar) throws JarRefusedException {
    Manifest manifest;
    try (JarFile entries = new JarFile(jar.toFile(), false)) {
      verify(entries);
      manifest = entries.getManifest();
    } catch (IOException | IllegalArgumentException e) {
      throw new JarRefusedException("it is not a complete jar (" + e.getMessage() + ")");
    }
    Attributes headers = manifest == null ? new Attributes() : manifest.getMainAttributes();
    if (headers.getValue(Constants.BUNDLE_SYMBOLICNAME) == null) {
      throw new JarRefusedException(
          "it is not a bundle: its manifest has no Bundle-SymbolicName; build it with bnd, as the"
              + " project from \"tend scaffold\" does");
    }
    if (headers.getValue(Constants.FRAGMENT_HOST) != null) {
      throw new JarRefusedException("it is a fragment, and only whole bundles can be deployed");
    }
    return headers;
  }

  /** A jar that is half overwritten still has an index, and the JDK does not check the CRCs. */
  private static void verify(JarFile jar) throws IOException, JarRefusedException {
    long left = MOST_UNPACKED_BYTES;
    byte[] buffer = new byte[1 << 16];
    for (JarEntry entry : Collections.list(jar.entries())) {
      CRC32 sum = new CRC32();
      try (InputStream in = jar.getInputStream(entry)) {
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
          sum.update(buffer, 0, count);
          left -= count;
          if (left < 0) {
            throw new JarRefusedException("it unpacks to more than 2 GiB, the limit for a plugin");
          }
        }
      }
      if (sum.getValue() != entry.getCrc()) {
        throw new ZipException(entry.getName() + " is damaged");
      }
    }
  }
}
