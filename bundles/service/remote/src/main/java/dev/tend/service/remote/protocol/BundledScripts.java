package dev.tend.service.remote.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The files that the bundle brings for a host. */
public final class BundledScripts {
  private BundledScripts() {}

  public static String read(String name) throws IOException {
    try (InputStream stream =
        Objects.requireNonNull(BundledScripts.class.getResourceAsStream("/" + name))) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }
}
