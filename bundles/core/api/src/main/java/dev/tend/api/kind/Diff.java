package dev.tend.api.kind;

import java.util.Optional;

/**
 * How one field differs, in a few words for a person to read. An empty side means that there is
 * nothing. The engine hides both sides when the resource holds a secret.
 */
public record Diff(String field, Optional<String> found, Optional<String> wanted) {
  /** Takes each side's {@code toString()}, looking inside an {@link Optional}. */
  public static Diff of(String field, Object found, Object wanted) {
    return new Diff(field, shown(found), shown(wanted));
  }

  private static Optional<String> shown(Object side) {
    if (side instanceof Optional<?> optional) {
      return optional.isPresent() ? Optional.of(optional.get().toString()) : Optional.empty();
    }
    return Optional.of(side.toString());
  }
}
