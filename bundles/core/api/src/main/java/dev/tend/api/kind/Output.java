package dev.tend.api.kind;

/** A value that a kind publishes with {@link Context#publish}, for references to read. */
public record Output(String name, String doc, Storage storage) {
  /** How the engine treats the value. */
  public enum Storage {
    /** What an action publishes is kept in the ledger, since a later check cannot observe it. */
    KEPT,
    /** Every check publishes it, so it is never stored. */
    OBSERVED,
    /** Never stored and never shown. Whatever reads it holds a secret too. */
    SECRET
  }
}
