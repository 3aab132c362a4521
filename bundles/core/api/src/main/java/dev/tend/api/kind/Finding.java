package dev.tend.api.kind;

import java.util.List;

/** What a check found: all is well, a {@link Change} is needed, it must wait, or it cannot tell. */
public sealed interface Finding
    permits Finding.InOrder, Finding.Unknown, Finding.Spared, Finding.Waiting, Change {
  static Finding inOrder() {
    return InOrder.INSTANCE;
  }

  /**
   * The resource cannot be judged, perhaps because something that it needs is not there yet. This
   * fails the resource, unless noop holds back a change that comes before it.
   */
  static Finding unknown(String reason) {
    return new Unknown(reason);
  }

  /** It is left as it is on purpose, and the operator is told why. That counts as in order. */
  static Finding spared(String reason) {
    return new Spared(reason);
  }

  /**
   * Something outside Tend must finish first, such as a program that is writing the source. The
   * resource and those after it wait, and it is checked again with the same cause: at each event,
   * and at least once a second. A single pass fails it after {@code meta.timeout} or 15 minutes,
   * and a plan shows it as unknown.
   *
   * @param reason a sentence without a full stop: "/srv/a is being written"
   */
  static Finding waiting(String reason) {
    return new Waiting(reason);
  }

  /** An update of one field. */
  static Change change(Diff diff, Action action) {
    return change(Change.Verb.UPDATE, List.of(diff), action);
  }

  static Change change(Change.Verb verb, List<Diff> diffs, Action action) {
    return new Change(verb, diffs, action);
  }

  /** See {@link Finding#inOrder}. */
  enum InOrder implements Finding {
    INSTANCE
  }

  /** See {@link Finding#unknown}. */
  record Unknown(String reason) implements Finding {}

  /** See {@link Finding#spared}. */
  record Spared(String reason) implements Finding {}

  /** See {@link Finding#waiting}. */
  record Waiting(String reason) implements Finding {}
}
