package dev.tend.resource.file.spec;

import java.util.ArrayList;
import java.util.List;

/** A mode in the symbolic form of {@code chmod}, such as {@code u=rwX,g=u,o-rwx}. */
final class SymbolicMode {
  private static final String OPERATORS = "+-=";
  private static final int ALL = 07777;
  private static final int MAX_ROUNDS = 8;

  /** One operator with its letters. With nobody named, {@code who} is 0 and the umask applies. */
  private record Step(int who, char operator, String letters) {}

  private final List<Step> steps = new ArrayList<>();

  SymbolicMode(String text) {
    boolean copies = false;
    for (String clause : text.split(",", -1)) {
      int at = 0;
      int who = 0;
      while (at < clause.length() && whoBits(clause.charAt(at)) != 0) {
        who |= whoBits(clause.charAt(at++));
      }
      do {
        if (at == clause.length() || OPERATORS.indexOf(clause.charAt(at)) < 0) {
          throw FileMode.invalid(text);
        }
        int end = endOfLetters(clause, at + 1);
        copies |= end == at + 2 && "ugo".indexOf(clause.charAt(at + 1)) >= 0;
        steps.add(new Step(who, clause.charAt(at), clause.substring(at + 1, end)));
        at = end;
      } while (at < clause.length());
    }
    if (copies) {
      requireStableResult(text);
    }
  }

  private static int endOfLetters(String clause, int start) {
    if (start < clause.length() && "ugo".indexOf(clause.charAt(start)) >= 0) {
      return start + 1;
    }
    int end = start;
    while (end < clause.length() && "rwxXst".indexOf(clause.charAt(end)) >= 0) {
      end++;
    }
    return end;
  }

  private static int whoBits(char who) {
    return switch (who) {
      case 'u' -> 04700;
      case 'g' -> 02070;
      case 'o' -> 01007;
      case 'a' -> ALL;
      default -> 0;
    };
  }

  /**
   * Clauses such as u=g,g=o,o=u can rotate bits for ever, and every check would then find a change.
   */
  private void requireStableResult(String text) {
    for (int mode = 0; mode <= 0777; mode++) {
      int settled = applyTo(mode, false, 0);
      if (applyOnce(settled, false, 0) != settled) {
        throw new IllegalArgumentException(
            "\"" + text + "\" gives another result each time; name the permissions instead");
      }
    }
  }

  /** Repeats until nothing changes, so that a second check finds the entry in order. */
  int applyTo(int current, boolean folder, int umask) {
    int mode = current;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      int next = applyOnce(mode, folder, umask);
      if (next == mode) {
        break;
      }
      mode = next;
    }
    return mode;
  }

  private int applyOnce(int current, boolean folder, int umask) {
    int mode = current;
    for (Step step : steps) {
      int bits = bits(step.letters, mode, folder) & (step.who == 0 ? ~umask : step.who);
      int cleared = (step.who == 0 ? ALL : step.who) & (folder ? ~FileMode.SET_ID : ALL);
      mode =
          switch (step.operator) {
            case '+' -> mode | bits;
            case '-' -> mode & ~bits;
            default -> (mode & ~cleared) | bits;
          };
    }
    return mode;
  }

  private static int bits(String letters, int mode, boolean folder) {
    int bits = 0;
    for (int i = 0; i < letters.length(); i++) {
      bits |=
          switch (letters.charAt(i)) {
            case 'r' -> 0444;
            case 'w' -> 0222;
            case 'x' -> 0111;
            case 'X' -> folder || (mode & 0111) != 0 ? 0111 : 0;
            case 's' -> FileMode.SET_ID;
            case 't' -> 01000;
            case 'u' -> ((mode >> 6) & 7) * 0111;
            case 'g' -> ((mode >> 3) & 7) * 0111;
            default -> (mode & 7) * 0111;
          };
    }
    return bits;
  }
}
