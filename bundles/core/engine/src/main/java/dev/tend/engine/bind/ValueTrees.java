package dev.tend.engine.bind;

import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Finds and fills the references and secrets inside a value. */
public final class ValueTrees {
  private ValueTrees() {}

  public static List<Value.Reference> references(Value value) {
    if (value instanceof Value.Text) {
      return List.of();
    }
    List<Value.Reference> references = new ArrayList<>();
    for (Value leaf : leaves(value)) {
      if (leaf instanceof Value.Reference reference) {
        references.add(reference);
      }
    }
    return List.copyOf(references);
  }

  public static boolean holdsSecret(Value value) {
    return !secrets(value).isEmpty();
  }

  /** The text of each secret. */
  public static List<String> secrets(Value value) {
    List<String> secrets = new ArrayList<>();
    for (Value leaf : leaves(value)) {
      if (leaf instanceof Value.Text text && text.secret()) {
        secrets.add(text.text());
      } else if (leaf instanceof Value.Binary binary && binary.secret()) {
        secrets.add(binary.bytes().lossyText());
      }
    }
    return secrets;
  }

  /** Its scalars, with binary content as text. */
  public static List<Value.Text> texts(Value value) {
    List<Value.Text> texts = new ArrayList<>();
    for (Value leaf : leaves(value)) {
      if (leaf instanceof Value.Text text) {
        texts.add(text);
      } else if (leaf instanceof Value.Binary binary) {
        texts.add(new Value.Text(binary.bytes().lossyText(), binary.secret(), binary.place()));
      }
    }
    return texts;
  }

  /** Marks each scalar in it as a secret. */
  public static Value.Entry asSecret(Value.Entry entry) {
    return new Value.Entry(entry.key(), entry.place(), asSecret(entry.value()));
  }

  private static Value asSecret(Value value) {
    if (value instanceof Value.Text text) {
      // One that is a secret as a whole already keeps its source.
      return ResourceSecrets.redacted(text).equals(ResourceSecrets.MASK) && text.secret()
          ? text
          : new Value.Text(text.text(), true, text.place());
    } else if (value instanceof Value.Binary binary) {
      return new Value.Binary(binary.bytes(), true, binary.place());
    } else if (value instanceof Value.Sequence list) {
      return new Value.Sequence(
          list.items().stream().map(ValueTrees::asSecret).toList(), list.place());
    }
    return value instanceof Value.Mapping map
        ? new Value.Mapping(map.entries().stream().map(ValueTrees::asSecret).toList(), map.place())
        : value;
  }

  /** Replaces each reference by its output, which takes the reference's place. */
  public static Value.Mapping resolveReferences(
      Value.Mapping map, Map<Value.Reference, Value> outputs) {
    List<Value.Entry> entries = new ArrayList<>();
    for (Value.Entry entry : map.entries()) {
      entries.add(new Value.Entry(entry.key(), entry.place(), resolveIn(entry.value(), outputs)));
    }
    return new Value.Mapping(entries, map.place());
  }

  private static Value resolveIn(Value value, Map<Value.Reference, Value> outputs) {
    if (value instanceof Value.Reference reference) {
      Value output = outputs.getOrDefault(reference, reference);
      return output instanceof Value.Text text
          ? new Value.Text(text.text(), text.secret(), reference.place())
          : output;
    } else if (value instanceof Value.Sequence list) {
      return new Value.Sequence(
          list.items().stream().map(item -> resolveIn(item, outputs)).toList(), list.place());
    }
    return value instanceof Value.Mapping map ? resolveReferences(map, outputs) : value;
  }

  /** Its scalars, a line each. */
  static String plainText(Value value) {
    return leaves(value).stream()
        .map(leaf ->
            leaf instanceof Value.Binary binary ? binary.bytes().lossyText() : leaf.toString())
        .collect(Collectors.joining("\n"));
  }

  public static List<Value> leaves(Value value) {
    List<Value> leaves = new ArrayList<>();
    addLeaves(value, leaves);
    return leaves;
  }

  private static void addLeaves(Value value, List<Value> leaves) {
    if (value instanceof Value.Mapping map) {
      for (Value.Entry entry : map.entries()) {
        addLeaves(entry.value(), leaves);
      }
    } else if (value instanceof Value.Sequence list) {
      for (Value item : list.items()) {
        addLeaves(item, leaves);
      }
    } else {
      leaves.add(value);
    }
  }
}
