package dev.tend.ledger;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.kind.Backup;
import dev.tend.ledger.sqlite.Sqlite;
import java.io.IOException;
import java.io.InputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Backups of any size, in rows of a bounded size. They belong to a record or to an event. */
final class Contents {
  static final String TABLES =
      """
      CREATE TABLE backup (
        owner INTEGER NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
        PRIMARY KEY (owner, name)) WITHOUT ROWID;
      CREATE TABLE chunk (
        owner INTEGER NOT NULL, name TEXT NOT NULL, start INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (owner, name, start));
      """;

  private static final int CHUNK = 1 << 20;
  private static final String ONE = " WHERE owner = ? AND name = ?";

  private final Sqlite sql;

  Contents(Sqlite sql) {
    this.sql = sql;
  }

  /** Copies the content, within a transaction. Gives its size. */
  long add(long owner, Backup backup, long limit) throws SQLException, IOException {
    delete(owner, backup.name());
    long size = 0;
    try (InputStream in = backup.source().open()) {
      for (byte[] data = in.readNBytes(CHUNK); data.length > 0; data = in.readNBytes(CHUNK)) {
        if (Math.max(backup.size(), size + data.length) > limit) {
          throw new Failure("it is larger than " + (limit >> 20) + " MiB");
        }
        sql.update("INSERT INTO chunk VALUES (?, ?, ?, ?)", owner, backup.name(), size, data);
        size += data.length;
      }
    }
    sql.update("INSERT INTO backup VALUES (?, ?, ?)", owner, backup.name(), size);
    return size;
  }

  void delete(long owner, String name) throws SQLException {
    sql.update("DELETE FROM backup" + ONE, owner, name);
    sql.update("DELETE FROM chunk" + ONE, owner, name);
  }

  /** Gives the bytes that it has freed. */
  long deleteAll(long owner) throws SQLException {
    long size = sql.number("SELECT sum(size) FROM backup WHERE owner = ?", owner);
    sql.update("DELETE FROM backup WHERE owner = ?", owner);
    sql.update("DELETE FROM chunk WHERE owner = ?", owner);
    return size;
  }

  /** Call it within a transaction, and open them outside it. */
  List<Backup> of(long owner) throws SQLException {
    return sql.query(
        row -> backupOf(owner, row), "SELECT name, size FROM backup WHERE owner = ?", owner);
  }

  Optional<Backup> find(long owner, String name) throws SQLException {
    return sql
        .query(row -> backupOf(owner, row), "SELECT name, size FROM backup" + ONE, owner, name)
        .stream()
        .findFirst();
  }

  private Backup backupOf(long owner, ResultSet row) throws SQLException {
    String name = row.getString(1);
    long size = row.getLong(2);
    return new Backup(name, size, () -> new Reader(owner, name, size));
  }

  /** Fails if a part has gone, so that nothing is put back cut short. */
  private final class Reader extends InputStream {
    private final long owner;
    private final String name;
    private final long size;
    private InputStream chunk = InputStream.nullInputStream();
    private long fetched;

    Reader(long owner, String name, long size) {
      this.owner = owner;
      this.name = name;
      this.size = size;
    }

    private InputStream current() throws IOException {
      if (chunk.available() == 0 && fetched < size) {
        List<Bytes> found =
            sql.read(
                List.of(),
                () ->
                    sql.query(
                        row -> Sqlite.bytes(row, 1),
                        "SELECT data FROM chunk" + ONE + " AND start = ?",
                        owner,
                        name,
                        fetched));
        if (found.isEmpty() || found.getFirst().size() == 0) {
          throw new Failure("a part of the backup is missing from the ledger");
        }
        fetched += found.getFirst().size();
        chunk = found.getFirst().stream();
      }
      return chunk;
    }

    @Override
    public int read() throws IOException {
      return current().read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      return current().read(into, offset, length);
    }
  }
}
