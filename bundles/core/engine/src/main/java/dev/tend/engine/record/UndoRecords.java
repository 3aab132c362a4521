package dev.tend.engine.record;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Change;
import dev.tend.api.kind.Past;
import dev.tend.api.kind.Uid;
import dev.tend.engine.bind.BoundResource;
import dev.tend.engine.bind.ResourceSecrets;
import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.compile.Step;
import dev.tend.engine.secret.RecordedFields;
import dev.tend.engine.spi.ChangeHistory;
import dev.tend.engine.spi.GraphScope;
import dev.tend.engine.spi.Ledger;
import dev.tend.engine.spi.UndoRecord;
import dev.tend.engine.undo.UndoRecordIndex;
import dev.tend.engine.undo.UndoRecordKeys;
import dev.tend.engine.undo.UndoTraces;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Keeps the undo records in memory, and writes each change to the ledger. For any thread. */
public final class UndoRecords {
  private final SecretMarks marks;
  private final LedgerAccess ledger;
  private final Path prefix;
  private final boolean noop;
  private volatile GraphScope scope = new GraphScope("", "");
  private UndoRecordIndex index = new UndoRecordIndex(List.of());
  private Set<ResourceId> declared = Set.of();
  private boolean opened;
  private boolean probed;

  public UndoRecords(LedgerAccess ledger, Path prefix, boolean noop) {
    marks = new SecretMarks(ledger);
    this.prefix = prefix;
    this.ledger = ledger;
    this.noop = noop;
  }

  public SecretMarks marks() {
    return marks;
  }

  public GraphScope scope() {
    return scope;
  }

  public synchronized void open() throws Failure {
    if (!opened) {
      ledger.history().inspect();
      index = new UndoRecordIndex(ledger.reader().undoRecords());
      marks.load();
      opened = true;
    }
  }

  /** Refuses a ledger that cannot be read or, if the graph has records to keep, written. */
  public void prepare(CompiledGraph graph) throws Failure, InterruptedException {
    open();
    if (!probed && !noop && (graph.isUndoable() || !isEmpty())) {
      ledger.write(new Ledger.ProbeWritable()).await();
      var _ = marks.loadSalt();
      probed = true;
    }
  }

  /** Matches the records to a new graph. Call {@link #save} afterwards. */
  public synchronized void enter(GraphScope entered, CompiledGraph graph, boolean adopt) {
    scope = entered;
    index.enter(entered, graph, adopt);
    declared = index.isEmpty() ? Set.of() : new HashSet<>(graph.resources());
    if (graph.isUndoable() && !marks.salt().isEmpty()) {
      followSecretSources(graph);
    }
  }

  public synchronized PendingWrite save() {
    return save(0, List.of());
  }

  private PendingWrite save(long owner, List<Backup> backups) {
    List<Ledger.Write> writes = new ArrayList<>();
    for (Map.Entry<Long, Optional<UndoRecord>> change : index.takeUnsaved().entrySet()) {
      long number = change.getKey();
      Optional<UndoRecord> record = change.getValue();
      List<Backup> gained = number == owner ? backups : List.of();
      writes.add(
          record.isEmpty()
              ? new Ledger.DropRecord(number)
              : new Ledger.PutRecord(record.get(), gained));
    }
    return noop || writes.isEmpty() ? PendingWrite.DONE : ledger.write(writes);
  }

  public synchronized boolean isEmpty() {
    return index.isEmpty();
  }

  public synchronized boolean owns(Uid uid) {
    return index.owns(uid);
  }

  public synchronized List<UndoRecord> gone() {
    return index.gone();
  }

  /** What {@link #gone} would give if the graph entered. It changes nothing. */
  public synchronized List<UndoRecord> goneUnder(
      GraphScope entered, CompiledGraph graph, boolean adopt) {
    return index.goneUnder(entered, graph, adopt);
  }

  public synchronized Set<GraphScope> scopes() {
    return index.scopes();
  }

  public synchronized List<UndoRecord> leftByOtherSources() {
    return index.leftByOtherSources();
  }

  /** The declaration with its secrets taken out, as a record may hold it. */
  public Declaration withoutSecrets(Step step, BoundResource<?> bound, Declaration applied) {
    if (!bound.secrets().any()) {
      return applied;
    }
    boolean hasUndo = Objects.requireNonNull(step.kind()).hasUndo();
    List<String> files = SecretPolicy.filesOf(step).stream().map(Uid::key).toList();
    Value.Mapping fields =
        new RecordedFields(marks.salt(), files, prefix.toAbsolutePath())
            .of(
                applied.fields(),
                field -> hasUndo ? bound.standInForUndo(field) : Optional.of(ResourceSecrets.MASK));
    return new Declaration(applied.id(), fields, applied.meta(), applied.place());
  }

  /**
   * A resource whose secret has only moved to another source is not checked again, but its undo
   * must read the new source.
   */
  private void followSecretSources(CompiledGraph graph) {
    for (Step step : graph.steps()) {
      if (step instanceof Step.Bound bound
          && bound.resource().secrets().any()
          && step.isUndoable()
          && step.references().isEmpty()) {
        Declaration fresh = withoutSecrets(step, bound.resource(), step.applied(Map.of()));
        UndoRecord record = index.find(UndoRecordKeys.of(step, scope));
        if (record != null && RecordedFields.areEqual(record.declared().fields(), fresh.fields())) {
          index.put(index.recordOf(step, fresh, record.trace()));
        }
      }
    }
  }

  /** The record as it is now, unless it has been dropped. */
  public synchronized @Nullable UndoRecord current(UndoRecord record) {
    UndoRecord now = index.find(record.key());
    return now != null && now.number() == record.number() ? now : null;
  }

  /** Records a resource that is in order. If it is newly undoable, its history is taken over. */
  public void foundInOrder(Step step, Declaration applied) throws Failure {
    String key = UndoRecordKeys.of(step, scope);
    SelfHealingHistory history = ledger.history();
    Optional<ChangeHistory.Event> origin =
        find(key) == null ? history.origin(key) : Optional.empty();
    List<Backup> backups =
        origin.isPresent() ? history.backupsOf(origin.get().number()) : List.of();
    synchronized (this) {
      UndoRecord before = index.find(key);
      Optional<UndoRecord.Trace> trace =
          before != null
              ? before.trace()
              : origin.map(event -> new UndoRecord.Trace(event.prior(), Value.Mapping.EMPTY));
      UndoRecord record = index.recordOf(step, applied, trace);
      index.put(record);
      save(record.number(), before == null ? backups : List.of());
    }
  }

  private synchronized @Nullable UndoRecord find(String key) {
    return index.find(key);
  }

  /** A record that has been written ahead of its change. */
  record WriteAhead(@Nullable UndoRecord before, UndoRecord record, PendingWrite written) {}

  synchronized WriteAhead aboutToChange(Step step, Declaration applied, Change change) {
    UndoRecord before = index.find(UndoRecordKeys.of(step, scope));
    UndoRecord.Trace trace =
        UndoTraces.addsNothing(change, before, applied)
            ? null
            : UndoTraces.after(change, before, applied);
    UndoRecord record = index.recordOf(step, applied, Optional.ofNullable(trace));
    index.put(record);
    return new WriteAhead(
        before,
        record,
        save(
            record.number(),
            trace == null ? List.of() : UndoTraces.newBackups(change, before, trace)));
  }

  /** The change was not made after all, so the next attempt must look at the prior state afresh. */
  synchronized void retract(WriteAhead writeAhead) {
    if (writeAhead.record.equals(index.find(writeAhead.record.key()))) {
      if (writeAhead.before == null) {
        index.drop(writeAhead.record);
      } else {
        index.put(writeAhead.before);
      }
      save();
    }
  }

  /** Drops the record and, unless a new resource has taken its name, its secret outputs. */
  public synchronized PendingWrite forget(UndoRecord record) {
    UndoRecord now = current(record);
    if (now != null) {
      index.drop(now);
      if (!noop && !declared.contains(now.id())) {
        ledger.write(new Ledger.DropSecretOutputs(scope.graph(), now.id()));
      }
    }
    return save();
  }

  /** Drops a resource's records, history and secret outputs. Returns whether it had any. */
  public boolean forget(ResourceId id) throws Failure, InterruptedException {
    List<UndoRecord> found;
    synchronized (this) {
      found = index.all().stream().filter(record -> record.id().equals(id)).toList();
      found.forEach(index::drop);
    }
    save().await();
    List<String> withSecrets = ledger.reader().scopesWithSecretOutputs(id);
    for (String graph : withSecrets) {
      ledger.write(new Ledger.DropSecretOutputs(graph, id)).await();
    }
    boolean hadHistory = !ledger.history().eventsOf(id).isEmpty();
    if (hadHistory) {
      ledger.writeHistory(List.of(new ChangeHistory.Erase(id))).await();
    }
    return hadHistory || !found.isEmpty() || !withSecrets.isEmpty();
  }

  public Past pastOf(UndoRecord record, UndoRecord.Trace trace) {
    return new StoredPast(trace.prior(), trace.left(), ledger.reader(), record.number());
  }

  private record StoredPast(Value.Mapping prior, Value.Mapping left, Ledger ledger, long number)
      implements Past {
    @Override
    public Optional<InputStream> backup(String name) throws Failure {
      return ledger.backup(number, name);
    }
  }
}
