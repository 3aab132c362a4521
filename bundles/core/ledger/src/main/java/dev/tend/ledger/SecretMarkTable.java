package dev.tend.ledger;

import dev.tend.engine.spi.SecretMark;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.sql.SQLException;
import java.util.List;

/** The SQL for {@link SecretMark}s. Call each method within a transaction. */
record SecretMarkTable(SqliteDatabase sql) {

  List<SecretMark> all() throws SQLException {
    return sql.query(
        row ->
            new SecretMark(
                row.getString("thing"),
                row.getString("writer"),
                row.getString("fields").lines().toList(),
                row.getString("fingerprints").lines().toList(),
                row.getString("redacted")),
        "SELECT * FROM secret_mark");
  }

  void put(SecretMark mark) throws SQLException {
    sql.update(
        "INSERT OR REPLACE INTO secret_mark VALUES (?, ?, ?, ?, ?)",
        mark.target(),
        mark.writer(),
        String.join("\n", mark.fields()),
        String.join("\n", mark.fingerprints()),
        mark.redacted());
  }

  void delete(String target, String writer) throws SQLException {
    sql.update("DELETE FROM secret_mark WHERE thing = ? AND writer = ?", target, writer);
  }
}
