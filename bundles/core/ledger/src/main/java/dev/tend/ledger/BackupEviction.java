package dev.tend.ledger;

import dev.tend.api.kind.Backup;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/**
 * Keeps the history's backups within a budget. The holder with the most bytes loses a backup first,
 * and none loses its last one. A holder is a resource, or a file that several resources edit.
 */
final class BackupEviction {
  /** The backups that one event keeps for one holder. */
  private record EventBackups(long event, String holder, long size) {}

  private static final class Holder {
    /** Oldest first. */
    final List<EventBackups> backups = new ArrayList<>();

    long size;
  }

  private final SqliteDatabase sql;
  private final BackupTable backupTable;
  private final long budget;

  /**
   * The size that starts an eviction. It is above the budget while nothing more can be evicted, so
   * that not every write searches.
   */
  private long threshold;

  BackupEviction(SqliteDatabase sql, BackupTable backupTable, long budget) {
    this.sql = sql;
    this.backupTable = backupTable;
    this.budget = budget;
    threshold = budget;
  }

  /**
   * Returns the bytes that are left. Call it within a transaction.
   *
   * @param underWay the events that have backups, but have yet to be written
   */
  long shrink(long bytes, Set<Long> underWay) throws SQLException {
    if (bytes <= threshold) {
      return bytes;
    }
    long slack = budget / 16;
    long left = bytes - dropOrphans(underWay);
    PriorityQueue<Holder> holders =
        new PriorityQueue<>(Comparator.comparingLong(holder -> -holder.size));
    holders.addAll(holders());
    while (left > budget - slack && !holders.isEmpty()) {
      Holder holder = holders.remove();
      if (holder.backups.size() > 1) {
        // The first backup shows the state before Tend, so those after it go first.
        EventBackups evicted = holder.backups.remove(holder.backups.size() > 2 ? 1 : 0);
        left -= drop(evicted);
        holder.size -= evicted.size();
        holders.add(holder);
      }
    }
    threshold = Math.max(budget, left + slack);
    return left;
  }

  /** A Tend that is killed during an action leaves backups without an event. */
  private long dropOrphans(Set<Long> underWay) throws SQLException {
    long freed = 0;
    for (long owner :
        sql.query(
            row -> row.getLong(1),
            "SELECT DISTINCT owner FROM backup WHERE owner NOT IN (SELECT number FROM event)")) {
      freed += underWay.contains(owner) ? 0 : backupTable.deleteAll(owner);
    }
    return freed;
  }

  private Collection<Holder> holders() throws SQLException {
    Map<String, Holder> holders = new HashMap<>();
    for (EventBackups kept :
        sql.query(
            row -> new EventBackups(row.getLong(1), row.getString(2), row.getLong(3)),
            """
            SELECT owner, iif(backup.name LIKE '/%', backup.name, key) AS holder, sum(size)
            FROM backup JOIN event ON number = owner GROUP BY owner, holder ORDER BY owner
            """)) {
      Holder holder = holders.computeIfAbsent(kept.holder(), _ -> new Holder());
      holder.backups.add(kept);
      holder.size += kept.size();
    }
    return holders.values();
  }

  private long drop(EventBackups kept) throws SQLException {
    long freed = 0;
    for (Backup backup : backupTable.of(kept.event())) {
      boolean held =
          backup.name().startsWith("/")
              ? backup.name().equals(kept.holder())
              : !kept.holder().startsWith("/");
      freed += held ? backupTable.delete(kept.event(), backup.name()) : 0;
    }
    return freed;
  }
}
