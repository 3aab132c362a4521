package dev.tend.ledger;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Uid;
import dev.tend.engine.spi.Memo;
import dev.tend.ledger.sqlite.Sqlite;
import java.io.IOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The SQL for the records of what is to be undone. Call each method within a transaction. */
final class Records {
  private static final long LARGEST_BACKUP = 1L << 30;

  private final Sqlite sql;
  final Contents contents;

  Records(Sqlite sql) {
    this.sql = sql;
    contents = new Contents(sql);
  }

  List<Memo> all() throws SQLException {
    return sql.query(Records::memoOf, "SELECT * FROM record");
  }

  private static Memo memoOf(ResultSet row) throws SQLException {
    return new Memo(
        row.getLong("number"),
        Rows.scopeOf(row),
        row.getString("key"),
        new Declaration(
            Rows.idOf(row),
            Packing.map(row, "fields"),
            Packing.map(row, "meta"),
            Place.of(row.getString("file"))),
        Packing.tuples(row, "owned", uid -> new Uid(uid.get(0), uid.get(1))),
        Packing.tuples(
            row,
            "dependants",
            one ->
                new Memo.Dependant(
                    new ResourceId(one.get(0), one.get(1)), Boolean.parseBoolean(one.get(2)))),
        row.getBytes("prior") == null
            ? Optional.empty()
            : Optional.of(new Memo.Trace(Packing.map(row, "prior"), Packing.map(row, "leaves"))));
  }

  void remember(Memo memo, List<Backup> backups) throws SQLException, IOException {
    Memo.Trace trace = memo.trace().orElse(null);
    sql.update(
        "INSERT OR REPLACE INTO record VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        memo.number(),
        memo.scope().graph(),
        memo.scope().source(),
        memo.id().kind(),
        memo.id().name(),
        memo.key(),
        memo.declared().place().file(),
        Packing.pack(memo.declared().fields()),
        Packing.pack(memo.declared().meta()),
        Packing.pack(memo.owned().stream().map(uid -> List.of(uid.scheme(), uid.key())).toList()),
        Packing.pack(
            memo.dependants().stream()
                .map(one -> List.of(one.id().kind(), one.id().name(), one.notified()))
                .toList()),
        trace == null ? null : Packing.pack(trace.prior()),
        trace == null ? null : Packing.pack(trace.left()));
    for (Backup backup : backups) {
      keep(memo, backup);
    }
    dropBackupsBeyond(memo.number(), trace == null ? Value.Mapping.EMPTY : trace.prior());
  }

  private void keep(Memo memo, Backup backup) throws SQLException, Failure {
    try {
      var _ = contents.add(memo.number(), backup, LARGEST_BACKUP);
    } catch (IOException e) {
      throw new Failure(
          "%s: its %s cannot be kept for an undo (%s); mend that, or set on_remove: keep"
              .formatted(memo.id(), backup.name(), e.getMessage()));
    }
  }

  private void dropBackupsBeyond(long number, Value.Mapping prior) throws SQLException {
    Set<String> unwanted = new HashSet<>();
    contents.of(number).forEach(backup -> unwanted.add(backup.name()));
    prior.entries().forEach(entry -> unwanted.remove(entry.key()));
    for (String name : unwanted) {
      var _ = contents.delete(number, name);
    }
  }

  void forget(long number) throws SQLException {
    sql.update("DELETE FROM record WHERE number = ?", number);
    var _ = contents.deleteAll(number);
  }
}
