package dev.tend.engine.spi;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Uid;
import java.util.List;
import java.util.Optional;

/**
 * The record of one resource that is to be undone when it leaves its graph.
 *
 * @param number never changes; a later record has a higher one
 * @param key identifies what the resource manages, whatever the resource is called
 * @param declared the resource as last applied, with references filled and secrets taken out
 * @param dependants the resources that came after it in its graph
 * @param trace what Tend has done to it; empty if it has only ever been found in order
 */
public record UndoRecord(
    long number,
    GraphScope scope,
    String key,
    Declaration declared,
    List<Uid> owned,
    List<Dependant> dependants,
    Optional<Trace> trace) {
  /** A resource that came after it, and whether it was notified. */
  public record Dependant(ResourceId id, boolean notified) {}

  /** See {@link dev.tend.api.kind.Past}. */
  public record Trace(Value.Mapping prior, Value.Mapping left) {}

  public ResourceId id() {
    return declared.id();
  }

  public Declaration declaredAs(ResourceId id) {
    return new Declaration(id, declared.fields(), declared.meta(), declared.place());
  }
}
