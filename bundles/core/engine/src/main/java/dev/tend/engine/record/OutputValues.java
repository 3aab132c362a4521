package dev.tend.engine.record;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;

/** Converts between the bytes of an output and the value that a reference to it gives. */
public final class OutputValues {
  private OutputValues() {}

  public static Value of(Bytes bytes, boolean secret) {
    String text = bytes.text().orElse(null);
    return text != null
        ? new Value.Text(text, secret, Place.NOWHERE)
        : new Value.Binary(bytes, secret, Place.NOWHERE);
  }

  public static Bytes bytesOf(Value output) {
    return output instanceof Value.Text text
        ? Bytes.utf8(text.text())
        : ((Value.Binary) output).bytes();
  }
}
