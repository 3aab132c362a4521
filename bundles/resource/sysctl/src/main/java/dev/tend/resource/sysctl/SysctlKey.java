package dev.tend.resource.sysctl;

import dev.tend.api.kind.Uid;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** The name of a kernel parameter, as its path below {@code /proc/sys}. */
record SysctlKey(String path) {
  private static final Pattern PART = Pattern.compile("[^\\s\\p{Cc}/=*?\\[]+");

  /** As in sysctl.d(5): if a dot comes before any slash, dots and slashes change places. */
  static SysctlKey of(String name) {
    int dot = name.indexOf('.');
    int slash = name.indexOf('/');
    return new SysctlKey(dot >= 0 && (slash < 0 || dot < slash) ? swapped(name) : name);
  }

  private static String swapped(String name) {
    StringBuilder swapped = new StringBuilder();
    name.chars().forEach(c -> swapped.append((char) (c == '.' ? '/' : c == '/' ? '.' : c)));
    return swapped.toString();
  }

  boolean isValid() {
    List<String> parts = List.of(path.split("/", -1));
    return parts.size() > 1
        && parts.getFirst().matches("\\w+")
        && parts.stream().allMatch(it -> PART.matcher(it).matches() && !it.matches("\\.\\.?"));
  }

  String dotted() {
    return swapped(path);
  }

  Uid uid() {
    return new Uid("sysctl", dotted());
  }

  Path inProc() {
    return Path.of("/proc/sys", path);
  }
}
