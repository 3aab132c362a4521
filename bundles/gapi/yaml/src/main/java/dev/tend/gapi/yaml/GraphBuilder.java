package dev.tend.gapi.yaml;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.RoleUse;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what the readers find. Edges and references are checked at the end, when all resources
 * are known.
 */
final class GraphBuilder {
  /** What the name of an export starts with. */
  static final String EXPORT_PREFIX = "@@";

  private final ProblemCollector problems;
  private final List<Declaration> resources = new ArrayList<>();
  private final ResourceIndex index = new ResourceIndex();
  private final EdgeResolver edges;
  private final Set<ResourceId> incomplete = new HashSet<>();
  private final List<Declaration> exports = new ArrayList<>();
  private final List<Collect> collects = new ArrayList<>();
  private final List<@Nullable RoleInstance> collectsWrittenIn = new ArrayList<>();
  private final List<Sharing.Gap> gaps = new ArrayList<>();
  private Optional<Value.Mapping> facts = Optional.empty();
  private @Nullable OnRemoveSetting onRemove;

  // These two are null unless the graph uses roles.
  private @Nullable RoleInstance outermost;
  private @Nullable RoleInstance current;

  GraphBuilder(ProblemCollector problems) {
    this.problems = problems;
    edges = new EdgeResolver(index, collects, problems);
  }

  ProblemCollector problems() {
    return problems;
  }

  static boolean isExport(ResourceId id) {
    return id.name().startsWith(EXPORT_PREFIX);
  }

  /** Says in which use of a role the later finds are written. The first is the graph itself. */
  void enter(RoleInstance use) {
    if (outermost == null) {
      outermost = use;
    }
    current = use;
    problems.attributeTo(use.use());
  }

  RoleInstance current() {
    return Objects.requireNonNull(current);
  }

  /** Sets the {@code on_remove} of resources that have none. It does not apply to exports. */
  void setDefaultOnRemove(@Nullable OnRemoveSetting setting) {
    onRemove = setting;
  }

  private Declaration inCurrentUse(Declaration it) {
    if (current == null || isExport(it.id())) {
      return it;
    }
    current.members().add(it.id());
    Value.Mapping meta = current.withDefaults(it.meta());
    return new Declaration(it.id(), it.fields(), meta, it.place(), current.use());
  }

  void declare(Declaration resource, boolean complete) {
    ResourceId id = resource.id();
    if (isExport(id)) {
      id = new ResourceId(id.kind(), id.name().substring(EXPORT_PREFIX.length()));
      exports.add(
          new Declaration(
              id,
              resource.fields(),
              resource.meta(),
              resource.place(),
              EdgeResolver.useOf(current)));
    } else {
      resources.add(inCurrentUse(resource));
      index.declare(id);
    }
    if (!complete) {
      incomplete.add(id);
    }
  }

  /** Adds a resource that waits for something in the World. An export keeps the @@ in its name. */
  void declareWaiting(Declaration resource, Problem missing) {
    gaps.add(new Sharing.Gap(Optional.of(inCurrentUse(resource)), missing));
    index.declare(resource.id());
  }

  void collect(Collect collect) {
    if (current != null) {
      current.collects().add(collects.size());
    }
    collects.add(collect);
    collectsWrittenIn.add(current);
  }

  void setPublishedFacts(Value.@Nullable Mapping published) {
    facts = Optional.ofNullable(published);
  }

  /** Notes a resource that the condition at that place keeps out of the graph. */
  void leaveOut(ResourceId id, Place condition) {
    index.leaveOut(id, condition);
  }

  void leaveOutAllOf(GraphBuilder other) {
    index.leaveOutAllOf(other.index);
  }

  /**
   * Reports a problem that may have kept resources from being read. Edges to undeclared resources
   * are then dropped, because an error for each would only mislead.
   */
  void reportUnread(InvalidGraphException cause) {
    problems.add(cause);
    if (!WorldProblems.accountFor(cause) || !problems.isEmpty()) {
      index.markIncomplete();
    } else if (EdgeResolver.useOf(current).isPresent()) {
      // No resource has this id, so the engine awaits it, and holds up what comes after the use.
      current().members().add(current().id());
    }
  }

  /** Adds an entry of {@code edges}, in place of an earlier one for the same pair. */
  void addEdge(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    edges.addListed(new EdgeResolver.PendingEdge(from, to, type, place, current));
  }

  void addShorthand(EdgeEnd from, EdgeEnd to, Edge.Type type, Place place) {
    edges.addShorthand(new EdgeResolver.PendingEdge(from, to, type, place, current));
  }

  /** Whether an edge names something that is neither declared, nor left out, nor a use. */
  boolean namesUnknownEnd() {
    for (int i = 0; i < collects.size(); i++) {
      for (Collect.Tie tie : collects.get(i).ties()) {
        if (edges.isUnknown(
            new EdgeEnd(tie.other(), tie.place(), null), collectsWrittenIn.get(i))) {
          return true;
        }
      }
    }
    return edges.hasUnknownEnd();
  }

  Graph build(String name, Optional<String> hostname) throws InvalidGraphException {
    if (index.explainsAnyAbsence()) {
      resources.replaceAll(this::withoutDanglingReferences);
    }
    addDefaultOnRemove();
    for (Problem missing : problems.unreached()) {
      gaps.add(new Sharing.Gap(Optional.empty(), missing));
    }
    for (int i = 0; i < collects.size(); i++) {
      collects.set(i, completed(collects.get(i), collectsWrittenIn.get(i)));
    }
    List<Edge> resolved = edges.resolveAll(outermost);
    Graph graph =
        new Graph(name, hostname, resources, resolved, new Sharing(exports, collects, facts, gaps));
    if (!problems.isEmpty()) {
      throw new InvalidGraphException(problems.toList(), graph, incomplete);
    }
    return graph;
  }

  private void addDefaultOnRemove() {
    Map<ResourceId, Optional<OnRemoveSetting>> inherited = new HashMap<>();
    if (outermost != null) {
      outermost.gatherOnRemove(onRemove, inherited);
    }
    for (int i = 0; i < resources.size(); i++) {
      resources.set(i, withOnRemove(resources.get(i), inherited));
    }
    for (int i = 0; i < gaps.size(); i++) {
      Declaration waiting = withOnRemove(gaps.get(i).resource().orElseThrow(), inherited);
      gaps.set(i, new Sharing.Gap(Optional.of(waiting), gaps.get(i).lack()));
    }
  }

  private Declaration withOnRemove(
      Declaration it, Map<ResourceId, Optional<OnRemoveSetting>> inherited) {
    OnRemoveSetting setting =
        inherited.getOrDefault(it.id(), Optional.ofNullable(onRemove)).orElse(null);
    return setting == null || isExport(it.id())
        ? it
        : new Declaration(
            it.id(), it.fields(), setting.addAsDefaultTo(it.meta()), it.place(), it.use());
  }

  private Collect completed(Collect it, @Nullable RoleInstance writtenIn) {
    List<Collect.Tie> ties = new ArrayList<>();
    for (Collect.Tie tie : it.ties()) {
      ResourceId other =
          edges.resolve(new EdgeEnd(tie.other(), tie.place(), null), tie.otherIsFirst(), writtenIn);
      if (other != null) {
        ties.add(new Collect.Tie(other, tie.otherIsFirst(), tie.type(), tie.place()));
      }
    }
    Value.Mapping meta = writtenIn == null ? it.meta() : writtenIn.withDefaults(it.meta());
    OnRemoveSetting setting =
        writtenIn == null || writtenIn.onRemove() == null ? onRemove : writtenIn.onRemove();
    return copyOf(
        it,
        setting == null ? meta : setting.addAsDefaultTo(meta),
        ties,
        EdgeResolver.useOf(writtenIn));
  }

  static Collect copyOf(
      Collect it, Value.Mapping meta, List<Collect.Tie> ties, Optional<RoleUse> use) {
    return new Collect(
        it.kind(),
        it.host(),
        it.name(),
        it.fields(),
        meta,
        it.folder(),
        it.allowed(),
        ties,
        it.place(),
        use);
  }

  private Declaration withoutDanglingReferences(Declaration resource) {
    problems.attributeTo(resource.use());
    List<Value.Entry> kept = new ArrayList<>();
    for (Value.Entry field : resource.fields().entries()) {
      if (reportDanglingReferences(field.value())) {
        incomplete.add(resource.id());
      } else {
        kept.add(field);
      }
    }
    Value.Mapping fields = new Value.Mapping(kept, resource.fields().place());
    problems.attributeTo(Optional.empty());
    return new Declaration(
        resource.id(), fields, resource.meta(), resource.place(), resource.use());
  }

  private boolean reportDanglingReferences(Value value) {
    boolean found = false;
    if (value instanceof Value.Reference reference
        && index.isAbsenceExplained(reference.resource())) {
      Place condition = index.conditionThatLeavesOut(reference.resource());
      if (condition != null) {
        String cause =
            "this !ref needs %s, which the \"when\" at %s leaves out"
                .formatted(reference.resource(), condition);
        problems.add(reference.place(), cause + "; give this resource the same condition");
      }
      found = true;
    } else if (value instanceof Value.Sequence list) {
      for (Value item : list.items()) {
        found |= reportDanglingReferences(item);
      }
    } else if (value instanceof Value.Mapping map) {
      for (Value.Entry entry : map.entries()) {
        found |= reportDanglingReferences(entry.value());
      }
    }
    return found;
  }
}
