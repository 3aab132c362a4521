package dev.tend.gapi.puppet.translate;

import dev.tend.api.graph.InvalidGraphException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites Puppet's modes in the syntax of {@code chmod}. */
final class FileModes {
  private static final Pattern OCTAL = Pattern.compile("0?[0-7]{1,4}");
  private static final Pattern CLAUSE = Pattern.compile("([ugoa]*)([-=+][-=+rstwxXugo]*)");
  private static final Pattern STEP = Pattern.compile("([-=+])([^-=+]*)");

  private FileModes() {}

  static Optional<String> of(AttributeReader resource)
      throws Untranslatable, InvalidGraphException {
    if (resource.raw("mode").orElse("") instanceof Number) {
      throw resource.refusal("its mode is a number; write it in quotes, as '0644'");
    }
    String mode = resource.text("mode").orElse(null);
    if (mode == null || OCTAL.matcher(mode).matches()) {
      return Optional.ofNullable(mode);
    }
    List<String> clauses = new ArrayList<>();
    boolean touchesX = false;
    for (String text : mode.split(",", -1)) {
      Matcher clause = CLAUSE.matcher(text);
      if (!clause.matches()) {
        throw resource.refusal("\"" + mode + "\" is not a mode; write it as '0644' or 'u=rw,go=r'");
      }
      // Unlike chmod, Puppet applies no umask to a clause without u, g, o or a.
      String who = clause.group(1).isEmpty() ? "a" : clause.group(1);
      for (Matcher step = STEP.matcher(clause.group(2)); step.find(); ) {
        String operator = step.group(1);
        String letters = step.group(2);
        if (!meansTheSame(who, letters)
            || (letters.contains("X") && (touchesX || !operator.equals("+")))) {
          throw new Untranslatable("Puppet reads the mode " + mode + " differently from chmod");
        }
        touchesX |= operator.equals("=") || letters.contains("x");
        // Puppet's = leaves the set-id and sticky bits alone.
        clauses.add(who + (operator.equals("=") ? "-rwx+" : operator) + letters);
      }
    }
    return Optional.of(String.join(",", clauses));
  }

  /** Puppet reads o+s and u+t as the sticky bit, and takes g=u from an earlier mode. */
  private static boolean meansTheSame(String who, String letters) {
    boolean others = who.contains("o") || who.contains("a");
    return !letters.contains(others ? "s" : "t")
        && letters.chars().noneMatch(c -> "ugo".indexOf(c) >= 0);
  }

  /** For a directory, Puppet adds x wherever an octal mode gives r. */
  static String searchable(String mode) {
    if (!OCTAL.matcher(mode).matches()) {
      return mode;
    }
    int bits = Integer.parseInt(mode, 8);
    int more = bits | ((bits & 0444) >> 2);
    return more == bits ? mode : "0" + Integer.toOctalString(more);
  }
}
