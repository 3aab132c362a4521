package dev.tend.itests.plugins.sample;

import dev.tend.itests.plugins.library.Library;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/** What sets one jar apart from another with the same classes. */
final class JarTraits {
  private JarTraits() {}

  /** The jar's edition, then that of its library if it uses one. */
  static String edition() throws IOException {
    return of("edition") + (of("library").isEmpty() ? "" : "+" + Library.edition());
  }

  /** Triggers the fault that the jar has for this place, if any. */
  static void misbehaveIn(String place) throws Exception {
    if (!of(place).isEmpty()) {
      PluginFault.valueOf(of(place)).trigger();
    }
    String gate = of(place + "-gate");
    while (!gate.isEmpty() && Files.notExists(Path.of(gate))) {
      Thread.interrupted();
      LockSupport.parkNanos(20_000_000);
    }
  }

  private static String of(String name) throws IOException {
    try (InputStream text = JarTraits.class.getResourceAsStream("/traits/" + name)) {
      return text == null ? "" : new String(text.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
