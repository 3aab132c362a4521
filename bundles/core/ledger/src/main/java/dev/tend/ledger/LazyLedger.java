package dev.tend.ledger;

import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.engine.Ledger;
import dev.tend.engine.Pause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A ledger that loads SQLite only once there is something to read or write. */
final class LazyLedger implements Ledger {
  private static final int CORRUPT = 11;
  private static final int FULL = 13;
  private static final int NOT_A_DATABASE = 26;

  private final Path file;
  private @Nullable Database database;

  LazyLedger(Path file) {
    this.file = file;
  }

  @Override
  public Set<ResourceId> owed(String scope) throws Failure {
    try {
      return Files.exists(file) ? database().owed(scope) : Set.of();
    } catch (SQLException | IOException e) {
      throw explain(e);
    }
  }

  @Override
  public Map<String, Kept> outputs(String scope, ResourceId id) throws Failure {
    try {
      return Files.exists(file) ? database().outputs(scope, id) : Map.of();
    } catch (SQLException | IOException e) {
      throw explain(e);
    }
  }

  @Override
  public List<Pause> pauses() throws Failure {
    try {
      return Files.exists(file) ? database().pauses() : List.of();
    } catch (SQLException | IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void write(List<Write> writes) throws Failure {
    try {
      database().write(writes);
    } catch (SQLException | IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void close() throws Failure {
    try {
      if (database != null) {
        database.close();
      }
    } catch (SQLException e) {
      throw explain(e);
    } finally {
      database = null;
    }
  }

  private Database database() throws SQLException, IOException {
    if (database == null) {
      database = Database.open(file);
    }
    return database;
  }

  private Failure explain(Exception e) {
    if (e instanceof Failure failure) {
      return failure;
    }
    String why =
        switch (e instanceof SQLException sql ? sql.getErrorCode() : 0) {
          case CORRUPT, NOT_A_DATABASE ->
              "is damaged; restore it from a backup, or move it away to start an empty one, which"
                  + " forgets owed refreshes and kept outputs";
          case FULL -> "cannot be written, because its disk is full; free some space";
          default -> "cannot be used: " + e.getMessage();
        };
    return new Failure("the ledger " + file + " " + why);
  }
}
