package dev.tend.ledger;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.Sha256;
import dev.tend.api.kind.Backup;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.lang.ref.WeakReference;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The SQL for backups, each of which belongs to an undo record or to an event. Content of any size
 * is stored in chunks, and equal content only once.
 */
final class BackupTable {
  static final String TABLES =
      """
      CREATE TABLE backup (
        owner INTEGER NOT NULL, name TEXT NOT NULL, size INTEGER NOT NULL,
        PRIMARY KEY (owner, name)) WITHOUT ROWID;
      CREATE TABLE chunk (
        owner INTEGER NOT NULL, name TEXT NOT NULL, start INTEGER NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (owner, name, start));
      """;

  /** A backup with a digest has its chunks under that name, with the owner {@link #SHARED}. */
  static final String ADD_DIGESTS =
      """
      ALTER TABLE backup ADD COLUMN digest TEXT;
      CREATE INDEX backup_by_digest ON backup (digest) WHERE digest IS NOT NULL;
      """;

  private static final long SHARED = -1;
  private static final int CHUNK = 1 << 20;

  /** Smaller content is not worth a digest, and larger is not read into memory for one. */
  private static final int LEAST_SHARED = 1 << 12;

  private static final int MOST_SHARED = 16 << 20;
  private static final String ONE = " WHERE owner = ? AND name = ?";

  private final SqliteDatabase sql;
  private WeakReference<byte[]> lastContent = new WeakReference<>(new byte[0]);
  private String lastDigest = "";

  BackupTable(SqliteDatabase sql) {
    this.sql = sql;
  }

  /** The bytes that all backups take. */
  long totalSize() throws SQLException {
    return sql.number("SELECT sum(size) FROM backup WHERE digest IS NULL")
        + sql.number(
            "SELECT sum(size) FROM (SELECT size FROM backup WHERE digest IS NOT NULL GROUP BY digest)");
  }

  /** Stores the content, within a transaction. Returns by how many bytes the total has grown. */
  long add(long owner, Backup backup, long limit) throws SQLException, IOException {
    long grown = -delete(owner, backup.name());
    requireAtMost(limit, backup.size());
    long size;
    String digest = null;
    try (InputStream in = backup.source().open()) {
      byte[] start = in.readNBytes(MOST_SHARED);
      InputStream buffered = new ByteArrayInputStream(start);
      if (start.length >= LEAST_SHARED && start.length < MOST_SHARED) {
        size = start.length;
        digest = digestOf(start);
        grown += isUsed(digest) ? 0 : addChunks(SHARED, digest, buffered, limit);
      } else {
        size = addChunks(owner, backup.name(), new SequenceInputStream(buffered, in), limit);
        grown += size;
      }
    }
    sql.update("INSERT INTO backup VALUES (?, ?, ?, ?)", owner, backup.name(), size, digest);
    return grown;
  }

  private long addChunks(long owner, String name, InputStream in, long limit)
      throws SQLException, IOException {
    long size = 0;
    for (byte[] data = in.readNBytes(CHUNK); data.length > 0; data = in.readNBytes(CHUNK)) {
      requireAtMost(limit, size + data.length);
      sql.update("INSERT INTO chunk VALUES (?, ?, ?, ?)", owner, name, size, data);
      size += data.length;
    }
    return size;
  }

  private static void requireAtMost(long limit, long size) throws Failure {
    if (size > limit) {
      throw new Failure("it is larger than " + (limit >> 20) + " MiB");
    }
  }

  /** A batch backs up the same content many times, and comparing is far quicker than hashing. */
  private String digestOf(byte[] content) {
    if (!Arrays.equals(content, lastContent.get())) {
      lastDigest = Sha256.hex(content);
    }
    lastContent = new WeakReference<>(content);
    return lastDigest;
  }

  private boolean isUsed(String digest) throws SQLException {
    return sql.number("SELECT 1 FROM backup WHERE digest = ? LIMIT 1", digest) == 1;
  }

  /** Returns the number of bytes freed. */
  long delete(long owner, String name) throws SQLException {
    List<Stored> found = sql.query(Stored::of, select() + ONE, owner, name);
    sql.update("DELETE FROM backup" + ONE, owner, name);
    sql.update("DELETE FROM chunk" + ONE, owner, name);
    if (found.isEmpty()) {
      return 0;
    }
    String digest = found.getFirst().digest();
    if (digest != null) {
      if (isUsed(digest)) {
        return 0;
      }
      sql.update("DELETE FROM chunk" + ONE, SHARED, digest);
    }
    return found.getFirst().size();
  }

  /** Returns the number of bytes freed. */
  long deleteAll(long owner) throws SQLException {
    long freed = 0;
    for (Backup backup : of(owner)) {
      freed += delete(owner, backup.name());
    }
    return freed;
  }

  /** Lists an owner's backups. Call it within a transaction, but read their content outside it. */
  List<Backup> of(long owner) throws SQLException {
    return sql.query(row -> backupOf(owner, row), select() + " WHERE owner = ?", owner);
  }

  Optional<Backup> find(long owner, String name) throws SQLException {
    return sql.query(row -> backupOf(owner, row), select() + ONE, owner, name).stream().findFirst();
  }

  private String select() {
    return "SELECT name, size, " + (sql.version() < 2 ? "NULL" : "digest") + " FROM backup";
  }

  private record Stored(String name, long size, @Nullable String digest) {
    static Stored of(ResultSet row) throws SQLException {
      return new Stored(row.getString(1), row.getLong(2), row.getString(3));
    }
  }

  private Backup backupOf(long owner, ResultSet row) throws SQLException {
    Stored stored = Stored.of(row);
    long chunkOwner = stored.digest() == null ? owner : SHARED;
    String chunkName = Objects.requireNonNullElse(stored.digest(), stored.name());
    return new Backup(
        stored.name(), stored.size(), () -> new ChunkStream(chunkOwner, chunkName, stored.size()));
  }

  /** Reads a backup's chunks. It fails if one is missing, so that nothing is restored truncated. */
  private final class ChunkStream extends InputStream {
    private final long owner;
    private final String name;
    private final long size;
    private InputStream chunk = InputStream.nullInputStream();
    private long fetched;

    ChunkStream(long owner, String name, long size) {
      this.owner = owner;
      this.name = name;
      this.size = size;
    }

    private InputStream current() throws IOException {
      if (chunk.available() == 0 && fetched < size) {
        String query = "SELECT data FROM chunk" + ONE + " AND start = ?";
        List<Bytes> found =
            sql.readRows(row -> SqliteDatabase.bytes(row, 1), query, owner, name, fetched);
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
