package dev.tend.engine.bind;

import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The secrets in one resource's fields, and how to keep them out of text. */
public final class Secrets {
  public static final String MASK = "(secret)";
  public static final Secrets NONE = new Secrets(List.of());

  /** A shorter part of a secret says next to nothing, and masking it would garble every message. */
  private static final int SHORTEST_PART = 4;

  private final List<String> values;

  private Secrets(List<String> values) {
    this.values = values;
  }

  public static Secrets in(Value fields) {
    List<String> values = Values.secrets(fields);
    return values.isEmpty() ? NONE : new Secrets(values);
  }

  public boolean any() {
    return !values.isEmpty();
  }

  /** Masks each secret, each of its lines, and each word of one that is a single line. */
  public String mask(String text) {
    if (values.isEmpty()) {
      return text;
    }
    BitSet hidden = new BitSet();
    for (String part : parts()) {
      for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
        hidden.set(at, at + part.length());
      }
    }
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shown)) {
      masked.append(text, shown, at).append(MASK);
      shown = hidden.nextClearBit(at);
    }
    return masked.append(text, shown, text.length()).toString();
  }

  private List<String> parts() {
    List<String> parts = new ArrayList<>();
    for (String value : values) {
      String whole = value.strip();
      if (!whole.isEmpty()) {
        parts.add(whole);
      }
      for (String part : whole.split(whole.contains("\n") ? "\\s*\n\\s*" : "\\s+", -1)) {
        if (part.length() >= SHORTEST_PART) {
          parts.add(part);
        }
      }
    }
    return parts;
  }
}
