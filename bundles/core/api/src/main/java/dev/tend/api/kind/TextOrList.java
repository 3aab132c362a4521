package dev.tend.api.kind;

import java.util.List;

/** A field for which one text and a list mean different things, as for a command. */
public sealed interface TextOrList {
  /** The field was a scalar. */
  record Text(String text) implements TextOrList {}

  /** The field was a list. */
  record Items(List<String> items) implements TextOrList {
    public Items {
      items = List.copyOf(items);
    }
  }
}
