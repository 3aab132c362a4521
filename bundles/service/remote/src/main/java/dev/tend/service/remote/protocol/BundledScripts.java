package dev.tend.service.remote.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The scripts and the systemd unit that this bundle carries for remote hosts. */
public final class BundledScripts {
  private BundledScripts() {}

  /** Quotes each word for a POSIX shell, and joins them with spaces. */
  public static String quote(Stream<String> words) {
    return words
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(Collectors.joining(" "));
  }

  public static String read(String name) throws IOException {
    try (InputStream stream =
        Objects.requireNonNull(BundledScripts.class.getResourceAsStream("/" + name))) {
      return new String(stream.readAllBytes(), UTF_8);
    }
  }
}
