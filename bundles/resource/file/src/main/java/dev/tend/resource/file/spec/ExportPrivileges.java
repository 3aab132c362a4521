package dev.tend.resource.file.spec;

import dev.tend.api.kind.Confinable;
import dev.tend.api.machine.Status;
import java.util.HashSet;
import java.util.Set;

/** Says what an exported file asks for beyond plain content. */
public final class ExportPrivileges {
  /** Nobody may run such a file, and only its owner may write to it. */
  private static final int WIDEST_MODE = 0644;

  private ExportPrivileges() {}

  public static Set<String> of(FileSpec want, Set<String> given) {
    Set<String> asked = new HashSet<>(given);
    asked.removeIf(field -> isHarmless(field, want));
    if (want.type() == Status.Type.FOLDER) {
      asked.add(Confinable.DIRECTORY);
    }
    return asked;
  }

  private static boolean isHarmless(String field, FileSpec want) {
    return switch (field) {
      case "path", "dirname", "basename", "content", "replace", "diff" -> true;
      case "state" -> !want.isAbsent();
      case "mode" -> want.mode().map(mode -> isPlain(mode, want)).orElse(true);
      // The graphs of mgmt often spell these out as empty or false.
      case "source" -> want.source().isEmpty();
      case "target" -> want.target().isEmpty();
      case "owner" -> want.owner().isEmpty();
      case "group" -> want.group().isEmpty();
      case "recurse" -> !want.recurse();
      case "purge" -> !want.purge();
      case "force" -> !want.force();
      default -> false;
    };
  }

  /** Without content of its own, a mode could open up a private file that is there already. */
  private static boolean isPlain(FileMode mode, FileSpec want) {
    return want.dictatesContent() && (mode.applyTo(WIDEST_MODE, false, 0) & ~WIDEST_MODE) == 0;
  }
}
