package dev.tend.ledger;

import dev.tend.api.kind.Uid;
import dev.tend.engine.spi.EntryOrigin;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The SQL for {@link EntryOrigin}s. Call each method within a transaction. */
record OriginTable(SqliteDatabase sql) {
  static final String TABLE =
      """
      CREATE TABLE origin (
        kind TEXT NOT NULL, folder TEXT NOT NULL, scheme TEXT NOT NULL, key BLOB NOT NULL,
        PRIMARY KEY (kind, folder, scheme, key)) WITHOUT ROWID;
      """;

  Map<EntryOrigin, Set<Uid>> all() throws SQLException {
    Map<EntryOrigin, Set<Uid>> all = new HashMap<>();
    for (Map.Entry<EntryOrigin, Uid> row :
        sql.query(OriginTable::rowOf, "SELECT kind, folder, scheme, key FROM origin")) {
      all.computeIfAbsent(row.getKey(), _ -> new HashSet<>()).add(row.getValue());
    }
    return all;
  }

  private static Map.Entry<EntryOrigin, Uid> rowOf(ResultSet row) throws SQLException {
    String key = ByteBuffer.wrap(SqliteDatabase.bytes(row, 4).toArray()).asCharBuffer().toString();
    return Map.entry(
        new EntryOrigin(row.getString(1), row.getString(2)), new Uid(row.getString(3), key));
  }

  void add(EntryOrigin origin, List<Uid> entries) throws SQLException {
    update("INSERT OR IGNORE INTO origin VALUES (?, ?, ?, ?)", origin, entries);
  }

  void drop(EntryOrigin origin, List<Uid> entries) throws SQLException {
    String which = " WHERE kind = ? AND folder = ? AND scheme = ? AND key = ?";
    update("DELETE FROM origin" + which, origin, entries);
  }

  private void update(String statement, EntryOrigin origin, List<Uid> entries) throws SQLException {
    for (Uid uid : entries) {
      // A file name that is not UTF-8 has lone surrogates, which no charset would keep.
      ByteBuffer key = ByteBuffer.allocate(Character.BYTES * uid.key().length());
      key.asCharBuffer().put(uid.key());
      sql.update(statement, origin.kind(), origin.folder(), uid.scheme(), key.array());
    }
  }
}
