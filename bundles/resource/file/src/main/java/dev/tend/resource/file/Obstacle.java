package dev.tend.resource.file;

import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Status;

/** What may be done about an entry that is not what it should be. */
final class Obstacle {
  private Obstacle() {}

  /** Whether it is of another type, and is to be managed as what it is. */
  static boolean isKept(Spec want, Goal goal, Entry found) {
    return want.mismatch() == Spec.Mismatch.KEEP && found.status().type() != goal.type();
  }

  /** Whether {@code replace: false} shields its content, its target or its being a file or link. */
  static boolean isSpared(Spec want, Goal goal, Entry found) {
    return !want.replace() && isFileOrLink(goal.type()) && isFileOrLink(found.status().type());
  }

  /** By default, only a file or link gives way, and only to declared content or a link. */
  static void requireReplaceable(Spec want, Goal goal, Entry found) throws NotYet {
    Status.Type type = found.status().type();
    boolean declared = goal.hasContent() || goal.type() == Status.Type.LINK;
    boolean givesWay =
        want.mismatch() == Spec.Mismatch.REPLACE
            ? type != Status.Type.FOLDER && type != Status.Type.DEVICE
            : declared && isFileOrLink(type);
    if (type == goal.type() || (want.replace() && (want.force() || givesWay))) {
      return;
    }
    String cure = want.replace() ? "set force: true to replace it" : "allow replace and force";
    if (type == Status.Type.FOLDER
        && goal.type() == Status.Type.FILE
        && !declared
        && want.mismatch() == Spec.Mismatch.FAIL) {
      cure = "end the path with / to manage a folder";
    }
    throw new NotYet(
        found.path()
            + " is a "
            + Words.of(type)
            + ", not a "
            + Words.of(goal.type())
            + "; remove it, or "
            + cure);
  }

  private static boolean isFileOrLink(Status.Type type) {
    return type == Status.Type.FILE || type == Status.Type.LINK;
  }
}
