package dev.tend.kit;

import dev.tend.api.graph.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads what a kind has noted in the ledger as a map of texts. */
public final class Notes {
  private Notes() {}

  public static Map<String, String> of(Value.Mapping mapping) {
    Map<String, String> notes = new LinkedHashMap<>();
    for (Value.Entry entry : mapping.entries()) {
      if (entry.value() instanceof Value.Text text) {
        notes.put(entry.key(), text.text());
      }
    }
    return notes;
  }
}
