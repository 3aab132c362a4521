package dev.tend.engine.execute;

import dev.tend.api.kind.Uid;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.record.UndoRecords;
import dev.tend.engine.removal.RemovalPolicy;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers from the snapshot that the scheduler is running. For any thread. */
public final class ScheduledGraph {
  private final UndoRecords undoRecords;
  private final RemovalPolicy removalPolicy;
  private final Uid prefix;
  private volatile @Nullable GraphSnapshot snapshot;

  public ScheduledGraph(UndoRecords undoRecords, RemovalPolicy removalPolicy, Path prefix) {
    this.undoRecords = undoRecords;
    this.removalPolicy = removalPolicy;
    this.prefix = Uid.path(prefix);
  }

  /** For the event loop, just before the scheduler switches to the graph. */
  public void set(GraphSnapshot next) {
    snapshot = next;
  }

  public boolean exists() {
    return snapshot != null;
  }

  public GraphSnapshot snapshot() {
    return Objects.requireNonNull(snapshot);
  }

  public CompiledGraph get() {
    return snapshot().graph();
  }

  /** What is yet to be undone or purged counts too, or a purge would get round a held removal. */
  boolean declares(Uid uid) {
    return get().declares(uid)
        || undoRecords.owns(uid)
        || removalPolicy.isDropped(uid)
        || (uid.scheme().equals(prefix.scheme())
            && (uid.key() + "/").startsWith(prefix.key() + "/"));
  }
}
