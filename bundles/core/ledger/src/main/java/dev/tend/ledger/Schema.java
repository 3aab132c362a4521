package dev.tend.ledger;

import dev.tend.api.Failure;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/**
 * The tables, as the steps that lead from one version to the next. A released step never changes.
 */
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

  private Schema() {}

  /**
   * Brings the file up to date, in one transaction. The version is SQLite's {@code user_version}.
   */
  static void migrate(Connection connection, Path file) throws SQLException, Failure {
    try (Statement sql = connection.createStatement()) {
      int version;
      try (ResultSet row = sql.executeQuery("PRAGMA user_version")) {
        version = row.next() ? row.getInt(1) : 0;
      }
      if (version > STEPS.size()) {
        throw new Failure(
            "the ledger %s has format %d, and this Tend reads up to format %d; upgrade Tend, or give another --prefix"
                .formatted(file, version, STEPS.size()));
      }
      if (version < STEPS.size()) {
        sql.executeUpdate(
            "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
                + String.join("", STEPS.subList(Math.max(version, 0), STEPS.size()))
                + "PRAGMA user_version = "
                + STEPS.size()
                + "; COMMIT;");
      }
    }
  }
}
