package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An {@code on_remove}, which the engine knows as the meta-parameter {@code reverse}. */
record OnRemoveSetting(boolean undo, Place place) {
  static final String KEY = "on_remove";
  private static final String REVERSE = "reverse";

  /** Null if the value is unset. */
  static @Nullable OnRemoveSetting read(YamlNode value) throws InvalidGraphException {
    if (value instanceof YamlNode.Null) {
      return null;
    }
    String word = ExpectNode.text(value, KEY);
    if (!word.equals("undo") && !word.equals("keep")) {
      throw new InvalidGraphException(
          value.place(), "on_remove must be undo or keep, not \"" + word + "\"");
    }
    return new OnRemoveSetting(word.equals("undo"), value.place());
  }

  /** Adds a resource's own setting to its meta-parameters. */
  Value.Mapping addTo(Value.Mapping meta) throws InvalidGraphException {
    requireAgreement(meta);
    return addAsDefaultTo(meta);
  }

  void requireAgreement(Value.Mapping meta) throws InvalidGraphException {
    if (meta.get(REVERSE).orElse(null) instanceof Value.Text reverse
        && ExpectNode.flag(YamlNode.Scalar.plain(reverse.text(), reverse.place()), REVERSE)
            != undo) {
      throw new InvalidGraphException(place, "on_remove contradicts meta.reverse; keep only one");
    }
  }

  /** Adds the setting to meta-parameters that lack one. */
  Value.Mapping addAsDefaultTo(Value.Mapping meta) {
    if (meta.get(REVERSE).isPresent()) {
      return meta;
    }
    List<Value.Entry> entries = new ArrayList<>(meta.entries());
    entries.add(
        new Value.Entry(REVERSE, place, new Value.Text(String.valueOf(undo), false, place)));
    return new Value.Mapping(entries, meta.entries().isEmpty() ? place : meta.place());
  }
}
