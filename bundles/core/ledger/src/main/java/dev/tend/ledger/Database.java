package dev.tend.ledger;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Ledger;
import dev.tend.engine.Pause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.jdbc4.JDBC4Connection;

/** The ledger's SQL, on one open connection. */
final class Database {
  private static final String RESOURCE = " WHERE scope = ? AND kind = ? AND name = ?";

  /** How the pause of every resource is filed. No kind has an empty name. */
  private static final ResourceId EVERYTHING = new ResourceId("", "");

  private final Connection connection;

  private Database(Connection connection) {
    this.connection = connection;
  }

  static Database open(Path file) throws SQLException, IOException {
    if (!Files.exists(file)) {
      // SQLite would use the umask. Its other files take this one's mode.
      Files.createFile(
          file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    NativeLibrary.locate();
    Properties settings = new Properties();
    // In WAL mode only FULL syncs each commit, and a refresh must be on disk before its cause.
    settings.setProperty("synchronous", "FULL");
    settings.setProperty("secure_delete", "true");
    // As a URI, because the driver takes a "?" in a plain path for the start of its options.
    String uri = file.toUri().toASCIIString();
    Connection connection = new JDBC4Connection("jdbc:sqlite:" + uri, uri, settings);
    try {
      Schema.migrate(connection, file);
      return new Database(connection);
    } catch (SQLException | Failure e) {
      connection.close();
      throw e;
    }
  }

  Set<ResourceId> owed(String scope) throws SQLException {
    Set<ResourceId> owed = new HashSet<>();
    try (PreparedStatement query =
            prepare("SELECT kind, name FROM owed_refresh WHERE scope = ?", scope);
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        owed.add(new ResourceId(rows.getString(1), rows.getString(2)));
      }
    }
    return owed;
  }

  Map<String, Ledger.Kept> outputs(String scope, ResourceId id) throws SQLException {
    Map<String, Ledger.Kept> outputs = new HashMap<>();
    try (PreparedStatement query =
            prepare(
                "SELECT output, value, secret FROM output" + RESOURCE,
                scope,
                id.kind(),
                id.name());
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        byte[] value = rows.getBytes(2);
        Bytes bytes = value == null ? Bytes.EMPTY : Bytes.copyOf(value);
        outputs.put(rows.getString(1), new Ledger.Kept(bytes, rows.getBoolean(3)));
      }
    }
    return outputs;
  }

  List<Pause> pauses() throws SQLException {
    List<Pause> pauses = new ArrayList<>();
    try (PreparedStatement query = prepare("SELECT kind, name, until_millis FROM pause");
        ResultSet rows = query.executeQuery()) {
      while (rows.next()) {
        ResourceId id = new ResourceId(rows.getString(1), rows.getString(2));
        Instant until = Instant.ofEpochMilli(rows.getLong(3));
        pauses.add(
            new Pause(
                id.equals(EVERYTHING) ? Optional.empty() : Optional.of(id),
                rows.wasNull() ? Optional.empty() : Optional.of(until)));
      }
    }
    return pauses;
  }

  void write(List<Ledger.Write> writes) throws SQLException {
    if (writes.isEmpty()) {
      return;
    }
    try (Statement sql = connection.createStatement()) {
      sql.executeUpdate("BEGIN IMMEDIATE");
      try {
        for (Ledger.Write write : writes) {
          apply(write);
        }
        sql.executeUpdate("COMMIT");
      } catch (SQLException e) {
        try {
          sql.executeUpdate("ROLLBACK");
        } catch (SQLException alreadyRolledBack) {
          e.addSuppressed(alreadyRolledBack);
        }
        throw e;
      }
    }
  }

  private void apply(Ledger.Write write) throws SQLException {
    if (write instanceof Ledger.Owe(String scope, ResourceId id)) {
      update("INSERT OR IGNORE INTO owed_refresh VALUES (?, ?, ?)", scope, id.kind(), id.name());
    } else if (write instanceof Ledger.Settle(String scope, ResourceId id)) {
      update("DELETE FROM owed_refresh" + RESOURCE, scope, id.kind(), id.name());
    } else if (write instanceof Ledger.Hold(Pause pause)) {
      ResourceId id = pause.resource().orElse(EVERYTHING);
      Long until = pause.until().map(Instant::toEpochMilli).orElse(null);
      update("INSERT OR REPLACE INTO pause VALUES (?, ?, ?)", id.kind(), id.name(), until);
    } else if (write instanceof Ledger.Resume(Optional<ResourceId> resource)) {
      ResourceId id = resource.orElse(EVERYTHING);
      update("DELETE FROM pause WHERE kind = ? AND name = ?", id.kind(), id.name());
    } else if (write instanceof Ledger.Keep keep) {
      keep(keep.scope(), keep.id(), keep.outputs());
    } else if (write instanceof Ledger.Rename(String from, String to)) {
      update("UPDATE OR REPLACE owed_refresh SET scope = ? WHERE scope = ?", to, from);
      update("UPDATE OR REPLACE output SET scope = ? WHERE scope = ?", to, from);
    }
  }

  private void keep(String scope, ResourceId id, Map<String, Ledger.Kept> outputs)
      throws SQLException {
    // A command on a timer mostly prints what it printed before, and that should cost no sync.
    Map<String, Ledger.Kept> stored = outputs(scope, id);
    if (!stored.isEmpty() && stored.equals(outputs)) {
      return;
    }
    update("DELETE FROM output" + RESOURCE, scope, id.kind(), id.name());
    for (Map.Entry<String, Ledger.Kept> output : outputs.entrySet()) {
      update(
          "INSERT INTO output VALUES (?, ?, ?, ?, ?, ?)",
          scope,
          id.kind(),
          id.name(),
          output.getKey(),
          output.getValue().bytes().toArray(),
          output.getValue().secret());
    }
  }

  private void update(String sql, @Nullable Object... parameters) throws SQLException {
    try (PreparedStatement statement = prepare(sql, parameters)) {
      statement.executeUpdate();
    }
  }

  private PreparedStatement prepare(String sql, @Nullable Object... parameters)
      throws SQLException {
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(i + 1, parameters[i]);
    }
    return statement;
  }

  void close() throws SQLException {
    connection.close();
  }
}
