package dev.tend.resource.sysctl;

import dev.tend.kit.edit.LineEdit;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Claims the lines of a file in sysctl.d that assign one key. */
final class AssignmentEdit extends LineEdit {
  /** A leading minus only tells the reader to ignore a failure. */
  private static final Pattern LINE = Pattern.compile("\\s*-?([^\\s=#;][^\\s=]*)\\s*=(.*)");

  private final SysctlKey key;
  private final String value;

  AssignmentEdit(Path file, SysctlKey key, String value) {
    super(file.toString(), List.of((key.dotted() + " = " + value.strip()).strip()));
    this.key = key;
    this.value = value;
  }

  @Override
  protected List<Integer> claim(List<String> lines) {
    return indicesOf(lines, line -> valueIn(line).isPresent());
  }

  @Override
  protected boolean isEquivalent(String found, String wanted) {
    return valueIn(found).filter(it -> SysctlValues.areEqual(it, value)).isPresent();
  }

  private Optional<String> valueIn(String line) {
    return parse(line).filter(it -> it.key().equals(key)).map(Setting::value);
  }

  /** What one line says. */
  record Setting(SysctlKey key, String value) {}

  static Optional<Setting> parse(String line) {
    Matcher parts = LINE.matcher(line);
    return parts.matches()
        ? Optional.of(new Setting(SysctlKey.of(parts.group(1)), parts.group(2).strip()))
        : Optional.empty();
  }
}
