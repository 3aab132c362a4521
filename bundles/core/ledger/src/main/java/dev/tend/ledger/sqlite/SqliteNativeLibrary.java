package dev.tend.ledger.sqlite;

import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells the driver where its native library is, when no start script has. */
final class SqliteNativeLibrary {
  private static final String PROPERTY = "org.sqlite.lib.path";

  private SqliteNativeLibrary() {}

  /** In a distribution it lies in {@code lib/native}, beside the folder of this jar. */
  static void locate() {
    if (System.getProperty(PROPERTY) != null) {
      return;
    }
    URL jar = SqliteNativeLibrary.class.getProtectionDomain().getCodeSource().getLocation();
    if (jar != null && jar.getProtocol().equals("file")) {
      Path folder = Path.of(URI.create(jar.toString()).resolve("../native"));
      if (Files.isDirectory(folder)) {
        System.setProperty(PROPERTY, folder.toString());
      }
    }
  }
}
