package dev.tend.engine.spi;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Backup;
import dev.tend.api.kind.Uid;
import dev.tend.engine.Pause;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What this machine remembers between runs. Records belong to a scope, which is the name of a
 * graph. For any thread.
 */
@ProviderType
public interface Ledger extends AutoCloseable {
  /** Gives the ledger of a prefix. It must cost nothing until it is used. */
  @ProviderType
  @FunctionalInterface
  interface Opener {
    Ledger open(Path prefix);
  }

  /** An output as it is stored. */
  record StoredOutput(Bytes bytes, boolean secret) {}

  /** One change to the records. */
  sealed interface Write {}

  /** The resource is owed a refresh. */
  record OweRefresh(String scope, ResourceId id) implements Write {}

  /** The resource is owed no refresh. */
  record DropRefresh(String scope, ResourceId id) implements Write {}

  /** These are now all of the resource's outputs. */
  record PutOutputs(String scope, ResourceId id, Map<String, StoredOutput> outputs)
      implements Write {}

  /** The graph has a new name, and its records go with it. */
  record RenameGraph(String from, String to) implements Write {}

  /** The pause is in force, in place of any other for the same resource. Pauses have no scope. */
  record PutPause(Pause pause) implements Write {}

  /** The pause of this resource, or the one of all resources, has ended. */
  record DropPause(Optional<ResourceId> resource) implements Write {}

  /**
   * The record is now so. It gains these backups, and loses those whose names its prior state does
   * not have as keys.
   */
  record PutRecord(UndoRecord memo, List<Backup> backups) implements Write {}

  /** The record is dropped, with its backups. */
  record DropRecord(long number) implements Write {}

  /** The mark takes the place of any other with the same thing and writer. */
  record PutMark(SecretMark mark) implements Write {}

  /** The mark is dropped. */
  record DropMark(String thing, String writer) implements Write {}

  /** These entries of a purged folder came from there. */
  record AddOrigin(EntryOrigin origin, List<Uid> entries) implements Write {}

  /** These entries no longer count as having come from there. */
  record DropOrigin(EntryOrigin origin, List<Uid> entries) implements Write {}

  /** Changes nothing that counts, but fails if the ledger cannot be written. */
  record ProbeWritable() implements Write {}

  /** The records of every scope. Creates nothing. */
  List<UndoRecord> undoRecords() throws Failure;

  /** Creates nothing. */
  List<SecretMark> secretMarks() throws Failure;

  /** Random text that never changes. It is empty until the first write. */
  String identity() throws Failure;

  /** The entries of purged folders, by where they came from. Creates nothing. */
  Map<EntryOrigin, Set<Uid>> origins() throws Failure;

  Optional<InputStream> backup(long memo, String name) throws Failure;

  /** The ledger's identity and serial. It changes with every record, refresh and pause. */
  String stamp() throws Failure;

  /** It is closed with the ledger. */
  ChangeHistory history();

  /** The pauses, also those whose time is up. Creates nothing. */
  List<Pause> pauses() throws Failure;

  /** The resources that are owed a refresh. Creates nothing. */
  Set<ResourceId> owedRefreshes(String scope) throws Failure;

  /** The resource's kept outputs. Creates nothing. */
  Map<String, StoredOutput> outputs(String scope, ResourceId id) throws Failure;

  /**
   * Makes all the writes durable, in order, or none. With no writes, it only gets ready for some.
   */
  void write(List<Write> writes) throws Failure;

  @Override
  void close() throws Failure;
}
