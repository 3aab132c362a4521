package dev.tend.api.graph;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The identity of a resource, written {@code kind[name]}. Kinds are in lower case. */
public record ResourceId(String kind, String name) {
  /** Reads {@code kind[name]}, with the kind in any case. The name may hold any character. */
  public static Optional<ResourceId> parse(String text) {
    int open = text.indexOf('[');
    if (open < 1 || !text.endsWith("]") || open + 2 >= text.length()) {
      return Optional.empty();
    }
    String kind = text.substring(0, open).strip().toLowerCase(Locale.ROOT);
    return Optional.of(new ResourceId(kind, text.substring(open + 1, text.length() - 1)));
  }

  // Written out because the generated methods are linked on first use, which slows start-up.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ResourceId that && name.equals(that.name) && kind.equals(that.kind);
  }

  @Override
  public int hashCode() {
    return 31 * kind.hashCode() + name.hashCode();
  }

  @Override
  public String toString() {
    return kind + "[" + name + "]";
  }
}
