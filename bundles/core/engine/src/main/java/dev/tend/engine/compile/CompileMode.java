package dev.tend.engine.compile;

/** Why a graph is compiled, which decides what refuses it and what only fails a resource. */
public enum CompileMode {
  /** Every problem refuses the graph. */
  VALIDATE,
  /** A fault in a kind's code only fails that kind's resources. */
  APPLY,
  /** Like {@link #APPLY}, and resources wait for a kind that is not installed. */
  RUN,
  /** The graph is already in force and a kind or an export has changed, so nothing refuses it. */
  REBIND
}
