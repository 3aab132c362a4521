package dev.tend.resource.pkg.tool;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the table in which dnf 4 and dnf 5 show a transaction before they ask. */
final class DnfTransactionTable {
  private static final Pattern HEADING = Pattern.compile("^([A-Z][a-z]+)[^:]*:$");

  /** dnf 4 breaks the line after a long name, and indents the rest further. */
  private static final Pattern PACKAGE = Pattern.compile("^ (\\S+)");

  /** dnf 4 writes NAME.ARCH and the version, and dnf 5 has a column for each. */
  private static final Pattern REPLACED =
      Pattern.compile("^ {5}replacing +(\\S+)\\.\\w+ \\S+$|^ {3}replacing (\\S+)");

  private DnfTransactionTable() {}

  /** A package that only changes its version counts as neither installed nor removed. */
  static PackageTool.SideEffects effectsIn(List<String> lines) {
    Set<String> installed = new TreeSet<>();
    Set<String> removed = new TreeSet<>();
    Set<String> staying = new TreeSet<>();
    String section = "";
    for (String line : lines) {
      Matcher heading = HEADING.matcher(line);
      Matcher entry = PACKAGE.matcher(line);
      Matcher replaced = REPLACED.matcher(line);
      if (line.startsWith("Transaction Summary")) {
        break;
      } else if (heading.matches()) {
        section = heading.group(1);
      } else if (replaced.find()) {
        removed.add(replaced.group(replaced.group(1) != null ? 1 : 2));
      } else if (entry.find()) {
        switch (section) {
          case "Installing" -> installed.add(entry.group(1));
          case "Removing" -> removed.add(entry.group(1));
          default -> staying.add(entry.group(1));
        }
      }
    }
    removed.removeAll(staying);
    removed.removeAll(installed);
    return new PackageTool.SideEffects(installed, removed);
  }
}
