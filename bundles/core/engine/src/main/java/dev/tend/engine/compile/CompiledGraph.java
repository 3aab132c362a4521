package dev.tend.engine.compile;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.kind.Uid;
import dev.tend.engine.Outline;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A graph without cycles or clashes, bound to its kinds. A {@link #patch} changes what it {@link
 * #declares}, but not its steps and links.
 */
public final class CompiledGraph implements Outline {
  private final Graph source;
  private final List<Step> steps;
  private final List<StepEdge> stepEdges;
  private final UidOwners owners;
  private final List<Problem> notes;
  private final @Nullable Collected collected;
  private final boolean partial;
  private final boolean undoable;
  private final boolean unusableExports;
  private final Set<Uid> foldersOfUnusableExports;

  /** What a graph that collects has besides. */
  record Collected(CollectedResources harvest, GraphPatcher grafting, boolean known) {}

  CompiledGraph(
      Graph source,
      List<Step> steps,
      List<StepEdge> stepEdges,
      UidOwners owners,
      List<Problem> notes,
      @Nullable Collected collected) {
    this.source = source;
    this.steps = steps;
    this.stepEdges = stepEdges;
    this.owners = owners;
    this.notes = notes;
    this.collected = collected;
    boolean undoes = false;
    boolean lacks = !source.sharing().gaps().isEmpty();
    for (Step step : steps) {
      lacks |=
          step.bound() == null && (collected == null || !collected.harvest.isConfined(step.id()));
      undoes |= step.isUndoable();
    }
    undoable = undoes;
    unusableExports = collected != null && collected.harvest.hasUnusable();
    foldersOfUnusableExports =
        collected == null ? Set.of() : collected.harvest.foldersOfUnusableExports();
    partial = lacks || (collected != null && (!collected.known || collected.harvest.isPartial()));
  }

  private CompiledGraph(CompiledGraph base, List<Step> steps, List<StepEdge> stepEdges) {
    source = base.source;
    owners = base.owners;
    notes = base.notes;
    collected = base.collected;
    partial = base.partial;
    undoable = base.undoable;
    unusableExports = base.unusableExports;
    foldersOfUnusableExports = base.foldersOfUnusableExports;
    this.steps = steps;
    this.stepEdges = stepEdges;
  }

  /** Other steps for the scheduler to run in this graph's name. */
  CompiledGraph with(List<Step> others, List<StepEdge> theirLinks) {
    return new CompiledGraph(this, others, theirLinks);
  }

  /** Whether any of its resources is. */
  public boolean isUndoable() {
    return undoable;
  }

  @Override
  public String name() {
    return source.name();
  }

  /** What it was compiled from. */
  public Graph source() {
    return source;
  }

  public Optional<String> hostname() {
    return source.hostname();
  }

  /** Each step comes after all that it depends on. */
  public List<Step> steps() {
    return steps;
  }

  public List<StepEdge> stepEdges() {
    return stepEdges;
  }

  /** What the operator should know, though it does not stop the graph. */
  public List<Problem> notes() {
    return notes;
  }

  /** Whether some of its resources are missing or could not be bound. They may own anything. */
  public boolean isPartial() {
    return partial;
  }

  /** Whether a resource owns or touches the UID, or may do so. */
  public boolean declares(Uid uid) {
    return partial
        || owners.declares(uid)
        || (!foldersOfUnusableExports.isEmpty()
            && uid.parent().filter(foldersOfUnusableExports::contains).isPresent());
  }

  /** Whether the resource that owns the UID sets this field. */
  public boolean ownerSets(Uid uid, String field) {
    return owners.of(uid).flatMap(owner -> owner.declared().fields().get(field)).isPresent();
  }

  public boolean collects() {
    return collected != null;
  }

  /** The exports that it collects but cannot use, each with the reason. */
  public List<String> skippedExports() {
    return collected == null ? List.of() : collected.harvest.skipped();
  }

  /** Whether it collects an export that is malformed, invalid, or more than its collect allows. */
  public boolean hasUnusableExports() {
    return unusableExports;
  }

  /** Follows changes to these exports. After null, only {@link GraphCompiler#recollect} can. */
  public @Nullable GraphPatch patch(Set<ResourceId> changed) throws InterruptedException {
    return collected == null || !collected.known ? null : collected.grafting.patch(changed);
  }

  @Nullable CollectedResources harvest() {
    return collected == null ? null : collected.harvest;
  }

  @Override
  public List<ResourceId> resources() {
    List<ResourceId> ids = new ArrayList<>(steps.size());
    for (Step step : steps) {
      ids.add(step.id());
    }
    return ids;
  }

  @Override
  public List<Arrow> edges() {
    return stepEdges.stream()
        .map(link -> new Arrow(link.from().id(), link.to().id(), link.notifies(), link.auto()))
        .toList();
  }

  @Override
  public String dot() {
    return DotWriter.of(this);
  }
}
