package dev.tend.engine.compile;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Value;
import dev.tend.api.kind.Footprint;
import dev.tend.api.kind.Provider;
import dev.tend.api.kind.Uids;
import dev.tend.engine.bind.BoundResource;
import dev.tend.engine.bind.InstalledKind;
import dev.tend.engine.bind.MetaParameters;
import dev.tend.engine.bind.ValueTrees;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One resource of a compiled graph. Steps are equal only to themselves. */
public final class Step {
  private final Declaration declared;
  private final MetaParameters meta;
  private final @Nullable InstalledKind<?> kind;
  private final @Nullable BoundResource<?> bound;
  private final Uids uids;
  private final List<Value.Reference> references;

  private @Nullable String defect;
  private @Nullable String awaited;
  private @Nullable String stays;
  private @Nullable PendingUndo removal;
  private @Nullable Errand errand;
  private List<Provider<?>> providers = List.of();
  private ResourceId id;

  /** What its kind has surveyed. It is kept for as long as the step is. */
  @Nullable Footprint footprint;

  Step(
      Declaration declared,
      MetaParameters meta,
      @Nullable InstalledKind<?> kind,
      @Nullable BoundResource<?> bound,
      Uids uids) {
    this.declared = declared;
    this.meta = meta;
    this.kind = kind;
    this.bound = bound;
    this.uids = uids;
    id = declared.id();
    references = ValueTrees.references(declared.fields());
  }

  public static Step defective(
      Declaration declared, MetaParameters meta, @Nullable InstalledKind<?> kind, String defect) {
    Step step = new Step(declared, meta, kind, null, Uids.NONE);
    step.defect = defect;
    return step;
  }

  /** Stands in for a resource that the graph names, but that has yet to come from the World. */
  static Step awaited(ResourceId id, Place place, String why) {
    Step step = empty(id, place);
    step.awaited = why;
    return step;
  }

  public static Step of(ResourceId id, Errand errand) {
    Step step = empty(id, Place.NOWHERE);
    step.errand = errand;
    return step;
  }

  /** Stands for a resource that has left the graph, and of which there is nothing to undo. */
  public static Step staying(ResourceId id, String note) {
    Step step = empty(id, Place.NOWHERE);
    step.stays = note;
    return step;
  }

  private static Step empty(ResourceId id, Place place) {
    Declaration empty = new Declaration(id, Value.Mapping.EMPTY, Value.Mapping.EMPTY, place);
    return new Step(empty, MetaParameters.DEFAULT, null, null, Uids.NONE);
  }

  /** For a step that has just been made. */
  Step using(List<Provider<?>> used) {
    providers = used;
    return this;
  }

  /** For a step that has just been made. */
  public Step undoing(PendingUndo undone) {
    removal = undone;
    id = PendingUndo.idOf(undone.memo());
    return this;
  }

  public @Nullable PendingUndo removal() {
    return removal;
  }

  public @Nullable Errand errand() {
    return errand;
  }

  public List<Provider<?>> providers() {
    return providers;
  }

  /** Whether it gets a record, from which it is undone once it has left the graph. */
  public boolean isUndoable() {
    return meta.reverse() && !meta.noop() && removal == null && bound != null;
  }

  /** The declaration with these outputs in place of its references, and with no line. */
  public Declaration applied(Map<Value.Reference, Value> inputs) {
    return new Declaration(
        declared.id(),
        references.isEmpty()
            ? declared.fields()
            : ValueTrees.resolveReferences(declared.fields(), inputs),
        declared.meta(),
        Place.of(AbsolutePaths.absolute(declared.place().file())));
  }

  /** Why this only stands in for a resource, and so gets no turn. */
  public @Nullable String awaited() {
    return awaited;
  }

  /** Why the resource could not be bound to its kind, and so fails at its turn. */
  public @Nullable String defect() {
    return defect;
  }

  /** What the operator is told, if this stands for a thing that stays although it has left. */
  public @Nullable String stays() {
    return stays;
  }

  public boolean lacksKind() {
    return kind == null && defect == null && awaited == null && errand == null && stays == null;
  }

  /** What the scheduler knows it by. For a removal that is not the name to show. */
  public ResourceId id() {
    return id;
  }

  public Declaration declared() {
    return declared;
  }

  public MetaParameters meta() {
    return meta;
  }

  /** Null while the kind is not installed. */
  public @Nullable InstalledKind<?> kind() {
    return kind;
  }

  /** The fields as compiled, with stand-ins for any references. Null while the kind is missing. */
  public @Nullable BoundResource<?> bound() {
    return bound;
  }

  public Uids uids() {
    return uids;
  }

  public List<Value.Reference> references() {
    return references;
  }

  /** Whether a running resource can take this step for the other without being checked again. */
  public boolean isEquivalentTo(Step other) {
    return Objects.equals(kind, other.kind)
        && Objects.equals(defect, other.defect)
        && Objects.equals(awaited, other.awaited)
        && isDeclaredAs(other.declared);
  }

  public boolean isDeclaredAs(Declaration other) {
    return declared.fields().equals(other.fields())
        && declared.meta().equals(other.meta())
        && (kind == null || kind.resolvesPathsAlike(declared, other));
  }
}
