package dev.tend.engine.compile;

/** Matches names against {@code *} and {@code ?}, in time that no pattern can blow up. */
final class Glob {
  private Glob() {}

  static boolean matches(String glob, String text) {
    int at = 0;
    int in = 0;
    int afterStar = -1;
    int swallowedTo = 0;
    while (in < text.length()) {
      int wanted = at < glob.length() ? glob.codePointAt(at) : -1;
      int found = text.codePointAt(in);
      boolean escaped = wanted == '\\' && at + 1 < glob.length();
      if (wanted == '*') {
        afterStar = ++at;
        swallowedTo = in;
      } else if (escaped ? glob.codePointAt(at + 1) == found : (wanted == '?' || wanted == found)) {
        at = glob.offsetByCodePoints(at, escaped ? 2 : 1);
        in += Character.charCount(found);
      } else if (afterStar >= 0) {
        at = afterStar;
        swallowedTo = text.offsetByCodePoints(swallowedTo, 1);
        in = swallowedTo;
      } else {
        return false;
      }
    }
    return glob.substring(at).replace("*", "").isEmpty();
  }
}
