package dev.tend.ledger;

import dev.tend.ledger.sqlite.Layout;
import java.util.List;

/** The ledger's tables. */
final class Schema {
  private static final List<String> STEPS =
      List.of(
          """
          CREATE TABLE owed_refresh (
            scope TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
            PRIMARY KEY (scope, kind, name)) WITHOUT ROWID;
          CREATE TABLE output (
            scope TEXT NOT NULL, kind TEXT NOT NULL, name TEXT NOT NULL,
            output TEXT NOT NULL, value BLOB NOT NULL, secret INTEGER NOT NULL,
            PRIMARY KEY (scope, kind, name, output));
          CREATE TABLE pause (
            kind TEXT NOT NULL, name TEXT NOT NULL, until_millis INTEGER,
            PRIMARY KEY (kind, name)) WITHOUT ROWID;
          """);

  static final Layout LAYOUT = new Layout("the ledger", "owed refreshes and kept outputs", STEPS);

  private Schema() {}
}
