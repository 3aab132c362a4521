package dev.tend.engine;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.ResourceId;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/**
 * What this machine remembers between runs. Records belong to a scope, which is the name of a
 * graph. The engine calls from one thread at a time.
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
  record Kept(Bytes bytes, boolean secret) {}

  /** One change to the records. */
  sealed interface Write {}

  /** The resource is owed a refresh. */
  record Owe(String scope, ResourceId id) implements Write {}

  /** The resource is owed no refresh. */
  record Settle(String scope, ResourceId id) implements Write {}

  /** These are now all of the resource's outputs. */
  record Keep(String scope, ResourceId id, Map<String, Kept> outputs) implements Write {}

  /** The graph has a new name, and its records go with it. */
  record Rename(String from, String to) implements Write {}

  /** The pause is in force, in place of any other for the same resource. Pauses have no scope. */
  record Hold(Pause pause) implements Write {}

  /** The pause of this resource, or the one of all resources, has ended. */
  record Resume(Optional<ResourceId> resource) implements Write {}

  /** The pauses, also those whose time is up. Creates nothing. */
  List<Pause> pauses() throws Failure;

  /** The resources that are owed a refresh. Creates nothing. */
  Set<ResourceId> owed(String scope) throws Failure;

  /** The resource's kept outputs. Creates nothing. */
  Map<String, Kept> outputs(String scope, ResourceId id) throws Failure;

  /**
   * Makes all the writes durable, in order, or none. With no writes, it only gets ready for some.
   */
  void write(List<Write> writes) throws Failure;

  @Override
  void close() throws Failure;
}
