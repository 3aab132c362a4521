package dev.tend.api.kind;

/** Why a resource is being checked. Of several causes, the one declared last here wins. */
public enum Cause {
  /** Events may have been lost. Nothing is known to have happened. */
  RECHECK,
  /** The resource's own watch or poll fired. */
  EVENT,
  /** The first check in this process, or the first since the fields changed. */
  START,
  /** A resource that notifies this one has changed. */
  REFRESH
}
