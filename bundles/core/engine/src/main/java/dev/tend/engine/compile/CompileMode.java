package dev.tend.engine.compile;

/** Why a graph is compiled, which decides what refuses it and what only fails a resource. */
public enum CompileMode {
  /** Every problem refuses the graph. */
  VALIDATE,
  /** A fault in a kind's code fails that kind's resources. */
  APPLY,
  /** Also, resources wait for a kind that is not installed. */
  RUN,
  /** The graph is in force and a kind has changed, so nothing may refuse it. */
  REBIND,
  /** The resources come from other hosts, so one that is refused is only left out. */
  COLLECT;

  boolean waitsForKinds() {
    return this != VALIDATE && this != APPLY;
  }
}
