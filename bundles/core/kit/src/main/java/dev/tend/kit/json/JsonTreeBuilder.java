package dev.tend.kit.json;

import dev.tend.api.graph.Place;
import java.util.List;
import org.osgi.annotation.versioning.ConsumerType;

/** Makes the nodes of the caller's own tree from what a {@link JsonReader} reads, leaves first. */
@ConsumerType
public interface JsonTreeBuilder<T> {
  /** The sorts of value that hold no other. */
  enum ScalarType {
    STRING,
    NUMBER,
    BOOLEAN,
    NULL
  }

  /** A key of an object, the place of that key, and its value. */
  record Member<T>(String key, Place place, T value) {}

  /** The text of a string has its escapes undone. Any other is as written, such as "1.10". */
  T scalar(ScalarType type, String text, Place place) throws MalformedJsonException;

  T array(List<T> items, Place place);

  /** The members are in the order written, and a key may occur more than once. */
  T object(List<Member<T>> members, Place place) throws MalformedJsonException;
}
