package dev.tend.resource.file.entry;

import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;
import dev.tend.resource.file.spec.FileSpec;

/**
 * Decides whether an existing entry may be replaced, from {@code replace}, {@code force} and {@code
 * mismatch}.
 */
public final class ReplacementRules {
  private ReplacementRules() {}

  /** Whether it has another type, and {@code mismatch: keep} leaves it so. */
  public static boolean keepsOtherType(FileSpec want, DesiredEntry desired, Entry found) {
    return want.mismatch() == FileSpec.Mismatch.KEEP && found.status().type() != desired.type();
  }

  /** Whether {@code replace: false} protects its content, its target and its type. */
  public static boolean forbidsReplacing(FileSpec want, DesiredEntry desired, Entry found) {
    return !want.replace() && isFileOrLink(desired.type()) && isFileOrLink(found.status().type());
  }

  /** By default, only a file or a link is replaced, and only by declared content or a link. */
  public static void requireReplaceable(FileSpec want, DesiredEntry desired, Entry found)
      throws PreconditionException {
    Status.Type type = found.status().type();
    boolean declared = desired.hasContent() || desired.type() == Status.Type.LINK;
    boolean replaceable =
        want.mismatch() == FileSpec.Mismatch.REPLACE
            ? type != Status.Type.FOLDER && type != Status.Type.DEVICE
            : declared && isFileOrLink(type);
    if (type == desired.type() || (want.replace() && (want.force() || replaceable))) {
      return;
    }
    String cure = want.replace() ? "set force: true to replace it" : "allow replace and force";
    if (type == Status.Type.FOLDER
        && desired.type() == Status.Type.FILE
        && !declared
        && want.mismatch() == FileSpec.Mismatch.FAIL) {
      cure = "end the path with / to manage a folder";
    }
    throw new PreconditionException(
        "%s is a %s, not a %s; remove it, or %s"
            .formatted(
                found.path(), EntryTypeNames.of(type), EntryTypeNames.of(desired.type()), cure));
  }

  private static boolean isFileOrLink(Status.Type type) {
    return type == Status.Type.FILE || type == Status.Type.LINK;
  }
}
