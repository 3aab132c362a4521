package dev.tend.engine.secret;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.engine.bind.ValueTrees;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What an undo record holds in place of a value that contains a secret. This is a stored format.
 *
 * @param fingerprint of the whole value, to tell whether the graph still has the same value
 * @param pieces the recipe for the value: each is the name of a {@link Piece}, then its arguments
 * @param files where the secrets of {@link Piece#FIND} pieces may be
 * @param standIn takes the value's place if a secret is not found, or there are no pieces
 */
record StoredSecret(
    SecretFingerprint fingerprint, List<List<String>> pieces, List<String> files, String standIn) {
  /** Marks such a map. Its value is flagged as secret, which no host's export can imitate. */
  private static final String MARKER = "\0secret";

  /** How a piece of the value is made again. */
  enum Piece {
    /** Text that is no secret, stored as it is. */
    PUBLIC,
    /** A secret that is stored in clear, since the undo needs it and it has no source. */
    CLEAR,
    /** A secret that is searched for in the files, by its fingerprint. */
    FIND,
    FILE,
    VARIABLE,
    /** A command's output. The arguments are the working directory, then the command's words. */
    COMMAND,
    /** The content of an encrypted file, in Base64. */
    ENCRYPTED;

    List<String> with(List<String> arguments) {
      List<String> words = new ArrayList<>(arguments);
      words.addFirst(name());
      return words;
    }

    List<String> with(Object argument) {
      return List.of(name(), argument.toString());
    }
  }

  Value.Mapping toValue() {
    Value marker = new Value.Text(fingerprint.toString(), true, Place.NOWHERE);
    return Value.Mapping.of(
        Map.of(MARKER, marker, "pieces", pieces, "files", files, "stand_in", standIn));
  }

  /** Null if the value is anything else. */
  static @Nullable StoredSecret of(Value value) {
    if (!(value instanceof Value.Mapping map
        && map.get(MARKER).orElse(null) instanceof Value.Text marker
        && marker.secret())) {
      return null;
    }
    return new StoredSecret(
        SecretFingerprint.parse(marker.text()),
        ((Value.Sequence) map.get("pieces").orElseThrow())
            .items().stream().map(StoredSecret::words).toList(),
        words(map.get("files").orElseThrow()),
        map.get("stand_in").orElseThrow().toString());
  }

  private static List<String> words(Value list) {
    return ValueTrees.texts(list).stream().map(Value.Text::text).toList();
  }

  /** Replaces each scalar and each stored secret in a value. */
  static Value replaceIn(Value value, UnaryOperator<Value> replacement) {
    if (value instanceof Value.Sequence list) {
      return new Value.Sequence(
          list.items().stream().map(item -> replaceIn(item, replacement)).toList(), list.place());
    } else if (value instanceof Value.Mapping map && of(map) == null) {
      return new Value.Mapping(
          map.entries().stream()
              .map(it -> new Value.Entry(it.key(), it.place(), replaceIn(it.value(), replacement)))
              .toList(),
          map.place());
    }
    return replacement.apply(value);
  }

  /** The maps in a value that are stored secrets. */
  static List<Value> allIn(Value value) {
    List<Value> found = new ArrayList<>();
    replaceIn(
        value,
        leaf -> {
          if (of(leaf) != null) {
            found.add(leaf);
          }
          return leaf;
        });
    return found;
  }

  /** The salt that the stored secrets in a value share; empty if there are none. */
  static String saltIn(Value value) {
    List<Value> all = allIn(value);
    return all.isEmpty() ? "" : Objects.requireNonNull(of(all.getFirst())).fingerprint.salt();
  }
}
