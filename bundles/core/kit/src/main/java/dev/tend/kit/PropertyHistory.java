package dev.tend.kit;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Past;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Tells an undo, for each property of a thing, what it was before Tend changed it, and whether
 * someone else has changed it since. It reads what a {@link ChangeBuilder} has remembered.
 *
 * {@snippet :
 * PropertyHistory history = new PropertyHistory(past);
 * String found = clock.zone();
 * if (history.isEdited("zone", found)) {
 *   return Finding.spared("someone has changed the zone since");
 * }
 * String original = history.prior("zone").orElse(found);
 * return new ChangeBuilder().compare("zone", found, original, () -> clock.setZone(original)).finding();
 * }
 */
public final class PropertyHistory {
  private final Past past;

  public PropertyHistory(Past past) {
    this.past = past;
  }

  /** The text that a property had before Tend first changed it. Empty if Tend never did. */
  public Optional<String> prior(String property) {
    return past.prior().get(property).flatMap(PropertyHistory::textOf);
  }

  /** Every property that has a {@linkplain #prior(String) prior} text, in the order stored. */
  public Map<String, String> prior() {
    return textsOf(past.prior());
  }

  /**
   * The text that Tend last gave a property. It is not known for a change that was made before the
   * resource had {@code on_remove: undo}.
   */
  public Optional<String> left(String property) {
    return past.left().get(property).flatMap(PropertyHistory::textOf);
  }

  /** Every property that Tend is known to have {@linkplain #left(String) left} with a text. */
  public Map<String, String> left() {
    return textsOf(past.left());
  }

  /**
   * Whether an undo must spare the property: it has neither its prior value nor the one that Tend
   * left. False if either is not known.
   */
  public boolean isEdited(String property, Object found) {
    Value value = Value.of(found);
    return !past.prior().get(property).orElse(value).equals(value)
        && !past.left().get(property).orElse(value).equals(value);
  }

  /** The content that was {@linkplain ChangeBuilder#backUp backed up}, read into memory. */
  public Optional<Bytes> backup(String property) throws IOException {
    try (InputStream in = past.backup(property).orElse(null)) {
      return in == null ? Optional.empty() : Optional.of(Bytes.copyOf(in.readAllBytes()));
    }
  }

  private static Optional<String> textOf(Value value) {
    return value instanceof Value.Text text ? Optional.of(text.text()) : Optional.empty();
  }

  private static Map<String, String> textsOf(Value.Mapping mapping) {
    Map<String, String> texts = new LinkedHashMap<>();
    for (Value.Entry entry : mapping.entries()) {
      textOf(entry.value()).ifPresent(text -> texts.put(entry.key(), text));
    }
    return texts;
  }
}
