package dev.tend.api.graph;

import java.util.List;
import java.util.Optional;

/**
 * A range of a text that is a secret, or was made from one.
 *
 * @param end exclusive
 * @param source empty unless reading it gives exactly this range
 */
public record SecretPart(int start, int end, Optional<SecretSource> source) {
  /** The parts of a text that is a secret from end to end. */
  public static List<SecretPart> allOf(String text, Optional<SecretSource> source) {
    return List.of(new SecretPart(0, text.length(), source));
  }
}
