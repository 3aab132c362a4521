package dev.tend.world.local;

import dev.tend.api.world.Store;
import dev.tend.ledger.sqlite.DatabaseSchema;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** The local World's SQL. Call each method within a transaction. */
record LocalStoreTables(SqliteDatabase sql) {
  /** A deleted key stays as a row without a value for this many revisions, for watches to find. */
  private static final int TOMBSTONE_REVISIONS = 1000;

  static final DatabaseSchema LAYOUT =
      new DatabaseSchema(
          "the local World",
          "its strings and exports",
          /* synced= */ true,
          List.of(
              """
              CREATE TABLE entry (
                key TEXT PRIMARY KEY, value BLOB, revision INTEGER NOT NULL, lease INTEGER NOT NULL);
              CREATE INDEX entry_by_revision ON entry (revision);
              CREATE INDEX entry_deleted ON entry (revision) WHERE value IS NULL;
              CREATE INDEX entry_by_lease ON entry (lease) WHERE lease != 0;
              CREATE TABLE lease (
                id INTEGER PRIMARY KEY AUTOINCREMENT, millis INTEGER NOT NULL, end_millis INTEGER NOT NULL);
              CREATE TABLE clock (revision INTEGER NOT NULL);
              INSERT INTO clock VALUES (0);
              """));

  private static final String UNDER = " key >= ?1 AND key < ?1 || char(127)";
  private static final String ENTRIES = "SELECT key, value, revision FROM entry";
  private static final String DELETE =
      "UPDATE entry SET value = NULL, lease = 0, revision = ?2 WHERE value NOT NULL AND";

  private static Store.Entry entryOf(ResultSet row) throws SQLException {
    return new Store.Entry(row.getString(1), SqliteDatabase.bytes(row, 2), row.getLong(3));
  }

  private long revision() throws SQLException {
    return sql.number("SELECT revision FROM clock");
  }

  Optional<Store.Entry> get(String key) throws SQLException {
    return sql
        .query(LocalStoreTables::entryOf, ENTRIES + " WHERE key = ? AND value NOT NULL", key)
        .stream()
        .findFirst();
  }

  /** Gives all keys, not only the changes, if the revision is negative or too old. */
  Store.Changes changes(String prefix, long since) throws SQLException {
    long now = revision();
    if (since < 0 || since < now - TOMBSTONE_REVISIONS || since > now) {
      return new Store.Changes(
          now,
          true,
          sql.query(
              LocalStoreTables::entryOf, ENTRIES + " WHERE value NOT NULL AND" + UNDER, prefix),
          Set.of());
    }
    String recent = " INDEXED BY entry_by_revision WHERE revision > ?2 AND" + UNDER;
    return new Store.Changes(
        now,
        false,
        sql.query(
            LocalStoreTables::entryOf, ENTRIES + recent + " AND value NOT NULL", prefix, since),
        Set.copyOf(
            sql.query(
                row -> row.getString(1), ENTRIES + recent + " AND value IS NULL", prefix, since)));
  }

  OptionalLong commit(List<Store.Condition> conditions, List<Store.Write> writes)
      throws SQLException {
    for (Store.Condition condition : conditions) {
      if (get(condition.key()).map(Store.Entry::revision).orElse(0L) != condition.revision()) {
        return OptionalLong.empty();
      }
    }
    long next = revision() + 1;
    int changed = 0;
    for (Store.Write write : writes) {
      changed +=
          switch (write) {
            case Store.Put put -> put(put, next);
            case Store.Delete(String key) -> sql.update(DELETE + " key = ?1", key, next);
            case Store.DeleteAll(String prefix) -> sql.update(DELETE + UNDER, prefix, next);
          };
    }
    return OptionalLong.of(changed == 0 ? next - 1 : advanceTo(next));
  }

  private int put(Store.Put put, long revision) throws SQLException {
    if (put.lease() != Store.NO_LEASE
        && sql.number("SELECT id FROM lease WHERE id = ?", put.lease()) == 0) {
      throw new SQLException("the lease has ended");
    }
    return sql.update(
        "INSERT OR REPLACE INTO entry VALUES (?, coalesce(?, x''), ?, ?)",
        put.key(),
        put.value().toArray(),
        revision,
        put.lease());
  }

  private long advanceTo(long revision) throws SQLException {
    sql.update("UPDATE clock SET revision = ?", revision);
    sql.update(
        "DELETE FROM entry WHERE value IS NULL AND revision <= ?", revision - TOMBSTONE_REVISIONS);
    return revision;
  }

  long grant(long millis, long now) throws SQLException {
    sql.update("INSERT INTO lease (millis, end_millis) VALUES (?, ?)", millis, now + millis);
    return sql.number("SELECT last_insert_rowid()");
  }

  boolean renew(long lease, long now) throws SQLException {
    return sql.update("UPDATE lease SET end_millis = ? + millis WHERE id = ?", now, lease) > 0;
  }

  boolean revoke(long lease) throws SQLException {
    long next = revision() + 1;
    if (sql.update(DELETE + " lease = ?1 AND lease != 0", lease, next) > 0) {
      advanceTo(next);
    }
    return sql.update("DELETE FROM lease WHERE id = ?", lease) > 0;
  }

  /** Gives 0 if there is no lease. */
  long nextLeaseExpiry() throws SQLException {
    return sql.number("SELECT min(end_millis) FROM lease");
  }

  boolean expireLeases(long now) throws SQLException {
    for (long lease :
        sql.query(row -> row.getLong(1), "SELECT id FROM lease WHERE end_millis <= ?", now)) {
      revoke(lease);
    }
    return true;
  }
}
