package dev.tend.engine.bind;

import dev.tend.api.graph.Place;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The secrets in one resource's fields, and how to keep them out of text. */
public final class ResourceSecrets {
  public static final String MASK = "(secret)";
  public static final ResourceSecrets NONE = new ResourceSecrets(List.of(), Set.of());

  /** A secret of this length does not turn up in a message by chance. */
  public static final int DISTINCTIVE_LENGTH = 8;

  /** A secret shorter than this often equals a word or a number in Tend's own messages. */
  private static final int SHORT_LENGTH = 4;

  private final List<Value.Text> values;
  private final Set<String> fields;

  private ResourceSecrets(List<Value.Text> values, Set<String> fields) {
    this.values = values;
    this.fields = fields;
  }

  public static ResourceSecrets in(Value fields) {
    if (!ValueTrees.holdsSecret(fields)) {
      return NONE;
    }
    Set<String> names = new TreeSet<>();
    addSecretKeys(fields, names);
    return new ResourceSecrets(
        ValueTrees.texts(fields).stream().filter(Value.Text::secret).toList(), names);
  }

  private static void addSecretKeys(Value value, Set<String> keys) {
    if (value instanceof Value.Mapping map) {
      for (Value.Entry entry : map.entries()) {
        if (ValueTrees.holdsSecret(entry.value())) {
          keys.add(entry.key());
          addSecretKeys(entry.value(), keys);
        }
      }
    }
  }

  public boolean any() {
    return !values.isEmpty();
  }

  /** The scalars that contain a secret. */
  public List<Value.Text> values() {
    return values;
  }

  /** The names of the fields that hold them, and the keys of those fields' maps that do. */
  public Set<String> fields() {
    return fields;
  }

  /** Whether the text includes one of the {@link #values}. */
  public boolean occurIn(String text) {
    for (Value.Text value : values) {
      if (!value.text().isBlank() && text.contains(value.text().strip())) {
        return true;
      }
    }
    return false;
  }

  /** The text of a value, with a mask in place of each secret part. */
  public static String redacted(Value.Text value) {
    BitSet hidden = new BitSet();
    value.secretParts().forEach(part -> hidden.set(part.start(), part.end()));
    return replace(value.text(), hidden);
  }

  /**
   * Masks the secrets in a message. A short one counts only as a word of its own, and a very short
   * one only in quotes, or amid the text that the graph put around it.
   */
  public String mask(String message) {
    return mask(message, DISTINCTIVE_LENGTH, SHORT_LENGTH);
  }

  /** Masks text that Tend did not write, such as a command's output. In doubt it masks too much. */
  public String maskOutput(String text) {
    return mask(text, SHORT_LENGTH, 1);
  }

  private String mask(String text, int shortestAnywhere, int shortestWord) {
    if (values.isEmpty()) {
      return text;
    }
    BitSet hidden = new BitSet();
    for (Value.Text value : values) {
      for (Value.Text sought : formsOf(value, shortestAnywhere)) {
        int length = sought.text().length();
        for (int at = text.indexOf(sought.text());
            at >= 0 && length > 0;
            at = text.indexOf(sought.text(), at + 1)) {
          if (length >= shortestAnywhere
              || isQuoted(text, at, at + length)
              || (length >= shortestWord && isWord(text, at, at + length))) {
            for (SecretPart part : sought.secretParts()) {
              hidden.set(at + part.start(), at + part.end());
            }
          }
        }
      }
    }
    return replace(text, hidden);
  }

  /** The value, each secret part, and each line or word of a part that could be quoted alone. */
  private static List<Value.Text> formsOf(Value.Text value, int shortestLaterWord) {
    List<Value.Text> forms = new ArrayList<>(List.of(value));
    for (SecretPart part : value.secretParts()) {
      String whole = value.text().substring(part.start(), part.end()).strip();
      forms.add(new Value.Text(whole, true, Place.NOWHERE));
      boolean lines = whole.contains("\n");
      String[] pieces = whole.split(lines ? "\\s*\n\\s*" : "\\s+", -1);
      for (int i = 0; i < pieces.length; i++) {
        // Messages name the first word of a command, and none of its arguments.
        if (pieces[i].length() >= (lines || i == 0 ? SHORT_LENGTH : shortestLaterWord)) {
          forms.add(new Value.Text(pieces[i], true, Place.NOWHERE));
        }
      }
    }
    return forms;
  }

  private static boolean isQuoted(String text, int start, int end) {
    return start == 0
        ? end == text.length()
        : end < text.length()
            && text.charAt(start - 1) == text.charAt(end)
            && "\"'".indexOf(text.charAt(end)) >= 0;
  }

  private static boolean isWord(String text, int start, int end) {
    return (start == 0 || !Character.isLetterOrDigit(text.charAt(start - 1)))
        && (end == text.length() || !Character.isLetterOrDigit(text.charAt(end)));
  }

  private static String replace(String text, BitSet hidden) {
    StringBuilder masked = new StringBuilder();
    int shown = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(shown)) {
      masked.append(text, shown, at).append(MASK);
      shown = hidden.nextClearBit(at);
    }
    return masked.append(text, shown, text.length()).toString();
  }
}
