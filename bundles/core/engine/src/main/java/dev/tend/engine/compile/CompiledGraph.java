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

/** A graph without cycles or clashes, bound to its kinds. Immutable. */
public final class CompiledGraph implements Outline {
  private final Graph source;
  private final List<Step> steps;
  private final List<Link> links;
  private final Set<Uid> declared;
  private final List<Problem> notes;
  private final boolean lacksKind;

  CompiledGraph(
      Graph source, List<Step> steps, List<Link> links, Set<Uid> declared, List<Problem> notes) {
    this.source = source;
    this.steps = steps;
    this.links = links;
    this.declared = declared;
    this.notes = notes;
    boolean lacks = false;
    for (Step step : steps) {
      lacks |= step.bound() == null;
    }
    lacksKind = lacks;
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

  public List<Link> links() {
    return links;
  }

  /** What the operator should know, though it does not stop the graph. */
  public List<Problem> notes() {
    return notes;
  }

  /** Whether a resource owns or touches the UID, or may do so because it could not be bound. */
  public boolean declares(Uid uid) {
    return lacksKind || declared.contains(uid);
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
    return links.stream()
        .map(link -> new Arrow(link.from().id(), link.to().id(), link.notifies(), link.auto()))
        .toList();
  }

  @Override
  public String dot() {
    return Dot.of(this);
  }
}
