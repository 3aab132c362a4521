package dev.tend.world.local;

import dev.tend.api.Failure;
import dev.tend.api.Signal;
import dev.tend.api.Subscription;
import dev.tend.api.machine.Entry;
import dev.tend.api.machine.Machine;
import dev.tend.api.machine.PathWatches;
import dev.tend.api.world.Store;
import dev.tend.ledger.sqlite.SqliteDatabase;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import org.jspecify.annotations.Nullable;

/**
 * A store in one SQLite file, which several processes can use at once. It takes any number of
 * writes in a transaction.
 */
final class LocalStore implements Store {
  private static final Changes NOTHING = new Changes(0, true, List.of(), Set.of());

  private final SqliteDatabase sql;
  private final LocalStoreTables tables;
  private final Machine machine;

  /** This file is written after each transaction, to wake the watches of other processes. */
  private final Path changeMarker;

  private final List<LocalWatch> watches = new CopyOnWriteArrayList<>();
  private final ScheduledThreadPoolExecutor expiryTimer =
      new ScheduledThreadPoolExecutor(
          1, Thread.ofPlatform().daemon().name("tend-world-leases").factory());
  private @Nullable Future<?> nextExpiry;

  LocalStore(Path folder, Machine machine) {
    this.machine = machine;
    sql = new SqliteDatabase(folder.resolve("world.db"), LocalStoreTables.LAYOUT);
    tables = new LocalStoreTables(sql);
    changeMarker = folder.resolve("changed");
    expiryTimer.setRemoveOnCancelPolicy(true);
  }

  @Override
  public Optional<Entry> get(String key) throws Failure {
    return read(Optional.empty(), () -> tables.get(key));
  }

  @Override
  public Changes read(String prefix) throws Failure {
    return read(NOTHING, () -> tables.changes(prefix, -1));
  }

  @Override
  public OptionalLong commit(List<Condition> conditions, List<Write> writes) throws Failure {
    return write(() -> tables.commit(conditions, writes));
  }

  @Override
  public long grant(Duration time) throws Failure {
    return write(() -> tables.grant(time.toMillis(), System.currentTimeMillis()));
  }

  @Override
  public boolean renew(long lease) throws Failure {
    return write(() -> tables.renew(lease, System.currentTimeMillis()));
  }

  @Override
  public void revoke(long lease) throws Failure {
    var _ = write(() -> tables.revoke(lease));
  }

  private synchronized <T> T read(T whenMissing, SqliteDatabase.TransactionBody<T> work)
      throws Failure {
    expireLeases();
    return sql.read(whenMissing, work);
  }

  private synchronized <T> T write(SqliteDatabase.TransactionBody<T> work) throws Failure {
    expireLeases();
    T result = sql.write(work);
    announceChange();
    return result;
  }

  /** Leases expire only when the store is used, so a timer wakes the watches when one is due. */
  private void expireLeases() throws Failure {
    if (expiryTimer.isShutdown()) {
      throw new Failure("the local World has been closed");
    }
    long now = System.currentTimeMillis();
    long end = sql.read(0L, tables::nextLeaseExpiry);
    if (nextExpiry != null) {
      nextExpiry.cancel(false);
    }
    if (end != 0 && end <= now) {
      var _ = sql.write(() -> tables.expireLeases(now));
      announceChange();
    } else if (end != 0) {
      nextExpiry = expiryTimer.schedule(this::wakeWatches, end - now, TimeUnit.MILLISECONDS);
    }
  }

  private void announceChange() throws Failure {
    wakeWatches();
    // Unlike a channel, a stream is not closed by an interrupt.
    try (OutputStream out = new FileOutputStream(changeMarker.toFile())) {
      out.write('\n');
    } catch (IOException e) {
      throw new Failure(changeMarker + " cannot be written: " + e.getMessage());
    }
  }

  private void wakeWatches() {
    watches.forEach(watch -> watch.signal.changed());
  }

  @Override
  public Watch watch(String prefix, Signal signal) throws Failure {
    try {
      LocalWatch watch =
          new LocalWatch(
              prefix,
              signal,
              machine.pathWatches().watch(changeMarker, PathWatches.Scope.ENTRY, signal));
      watches.add(watch);
      return watch;
    } catch (IOException e) {
      throw new Failure("the local World cannot be watched: " + e.getMessage());
    }
  }

  @Override
  public synchronized void close() {
    expiryTimer.shutdownNow();
    watches.forEach(LocalWatch::close);
    try {
      sql.close();
    } catch (Failure _) {
      // Every transaction is durable already.
    }
  }

  private final class LocalWatch implements Watch {
    private final String prefix;
    private final Signal signal;
    private final Subscription markerWatch;
    private long revision = -1;

    LocalWatch(String prefix, Signal signal, Subscription markerWatch) {
      this.prefix = prefix;
      this.signal = signal;
      this.markerWatch = markerWatch;
    }

    @Override
    public Changes changes() throws Failure {
      Changes changes = read(NOTHING, () -> tables.changes(prefix, revision));
      revision = changes.revision();
      return changes;
    }

    @Override
    public void close() {
      watches.remove(this);
      markerWatch.close();
    }
  }
}
