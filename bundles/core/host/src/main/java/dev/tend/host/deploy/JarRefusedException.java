package dev.tend.host.deploy;

import java.util.regex.Pattern;

/** Why a jar cannot serve. It carries no trace, which would keep the jar's classes loaded. */
final class JarRefusedException extends Exception {
  private static final long serialVersionUID = 1L;

  /** Felix's id of a bundle. It differs at each attempt, so a repeated error would look new. */
  private static final Pattern BUNDLE_NUMBER =
      Pattern.compile(" \\[\\d+(\\.\\d+)?](\\(R [\\d.]+\\))?");

  JarRefusedException(String why) {
    super(BUNDLE_NUMBER.matcher(why).replaceAll(""), null, false, false);
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
