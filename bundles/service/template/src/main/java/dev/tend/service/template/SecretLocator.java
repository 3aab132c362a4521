package dev.tend.service.template;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.SecretPart;
import dev.tend.api.graph.SecretSource;
import dev.tend.api.graph.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a template's output that come from secrets, whatever filters they went
 * through. The template is rendered twice more, with two different decoys in place of each secret.
 * What those two outputs share was made without any secret, and only that counts as public.
 */
final class SecretLocator {
  private static final char HOLE = '\uffff';
  private static final String ENDS_A_VALUE = " \t\r\"'`<>,;@)]}";

  /** Renders the template again, with each secret scalar replaced. */
  interface Renderer {
    String render(UnaryOperator<Value.Text> replacement) throws InvalidGraphException;
  }

  private record Secret(String text, Optional<SecretSource> source) {}

  private final List<Secret> secrets = new ArrayList<>();

  /**
   * If the parts cannot be found, as when a secret decides which lines there are, the whole output
   * is one secret.
   */
  List<SecretPart> partsOf(String output, Renderer renderer) {
    List<SecretPart> parts;
    try {
      String one = renderer.render(scalar -> withDecoys(scalar, true));
      String pattern = commonPattern(one, renderer.render(scalar -> withDecoys(scalar, false)));
      parts = pattern == null ? null : match(output, pattern);
    } catch (InvalidGraphException needsTheTrueSecret) {
      parts = null;
    }
    return parts != null ? parts : SecretPart.allOf(output, Optional.empty());
  }

  private Value.Text withDecoys(Value.Text scalar, boolean first) {
    StringBuilder text = new StringBuilder();
    int done = 0;
    for (SecretPart part : scalar.secretParts()) {
      Secret secret = new Secret(scalar.text().substring(part.start(), part.end()), part.source());
      if (!secrets.contains(secret)) {
        secrets.add(secret);
      }
      text.append(scalar.text(), done, part.start()).append(decoy(secrets.indexOf(secret), first));
      done = part.end();
    }
    text.append(scalar.text(), done, scalar.text().length());
    return new Value.Text(text.toString(), true, scalar.place());
  }

  /** The two decoys for a secret differ in length, and have no letter in common. */
  private static String decoy(int number, boolean first) {
    return first ? "qzjxqzjx" + number + "qzj" : "VKWYVKWYVKWYVKWY" + number + "VKWY";
  }

  /** The text that both outputs have, with a hole wherever they differ. */
  private @Nullable String commonPattern(String one, String other) {
    String[] ones = withHoles(one, true).split("\n", -1);
    String[] others = withHoles(other, false).split("\n", -1);
    if (ones.length != others.length) {
      return null;
    }
    StringJoiner pattern = new StringJoiner("\n");
    for (int i = 0; i < ones.length; i++) {
      pattern.add(ones[i].equals(others[i]) ? ones[i] : commonEnds(ones[i], others[i]));
    }
    return pattern.toString();
  }

  private String withHoles(String output, boolean first) {
    String text = output;
    for (int number = 0; number < secrets.size(); number++) {
      text = text.replace(decoy(number, first), String.valueOf(HOLE));
    }
    return text;
  }

  /**
   * Puts a hole between the start and the end that two lines share. It covers whole words, because
   * two encoded decoys may share characters by chance, such as base64's padding.
   */
  private static String commonEnds(String one, String other) {
    int most = Math.min(one.length(), other.length());
    int start = 0;
    while (start < most && one.charAt(start) == other.charAt(start)) {
      start++;
    }
    int tail = 0;
    while (tail < most - start
        && one.charAt(one.length() - 1 - tail) == other.charAt(other.length() - 1 - tail)) {
      tail++;
    }
    while (start > 0 && Character.isLetterOrDigit(one.charAt(start - 1))) {
      start--;
    }
    int end = one.length() - tail;
    while (end < one.length() && ENDS_A_VALUE.indexOf(one.charAt(end)) < 0) {
      end++;
    }
    return one.substring(0, start) + HOLE + one.substring(end);
  }

  /** The ranges of the true output that fill the holes. Null if it does not fit the pattern. */
  private @Nullable List<SecretPart> match(String output, String pattern) {
    String[] literals = pattern.split(HOLE + "+", -1);
    if (literals.length == 1 || !output.startsWith(literals[0])) {
      return output.equals(pattern) ? List.of() : null;
    }
    List<SecretPart> parts = new ArrayList<>();
    int start = literals[0].length();
    for (int i = 1; i < literals.length; i++) {
      int end =
          i < literals.length - 1
              ? endOfHole(output, start, literals[i])
              : output.length() - literals[i].length();
      if (end < start || !output.startsWith(literals[i], end)) {
        return null;
      }
      if (end > start) {
        parts.add(new SecretPart(start, end, sourceOf(output.substring(start, end))));
      }
      start = end + literals[i].length();
    }
    return parts;
  }

  /** A secret may itself hold the text that follows it, such as a line break. */
  private int endOfHole(String output, int start, String following) {
    int end = output.indexOf(following, start);
    for (Secret secret : secrets) {
      if (output.startsWith(secret.text() + following, start)) {
        end = Math.max(end, start + secret.text().length());
      }
    }
    return end;
  }

  private Optional<SecretSource> sourceOf(String text) {
    return secrets.stream()
        .filter(secret -> secret.text().equals(text))
        .flatMap(secret -> secret.source().stream())
        .findFirst();
  }
}
