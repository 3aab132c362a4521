package dev.tend.api.kind;

import java.util.Optional;

/**
 * How one field differs, in a few words for a person to read. An empty side means that there is
 * nothing. Where the resource holds a secret, or once did, the engine hides both sides unless the
 * diff is named after a field without one. See also {@link Resource#namesDiffsAfterSecretFields}.
 *
 * @param texts both sides in full, which a plan compares line by line
 */
public record Diff(
    String field, Optional<String> found, Optional<String> wanted, Optional<Texts> texts) {
  /** Two versions of a text. One that does not exist is empty. */
  public record Texts(String found, String wanted) {}

  public Diff(String field, Optional<String> found, Optional<String> wanted) {
    this(field, found, wanted, Optional.empty());
  }

  /** Add these only when {@linkplain Context#planning planning}, and only if they may be shown. */
  public Diff withTexts(String foundText, String wantedText) {
    return new Diff(field, found, wanted, Optional.of(new Texts(foundText, wantedText)));
  }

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
