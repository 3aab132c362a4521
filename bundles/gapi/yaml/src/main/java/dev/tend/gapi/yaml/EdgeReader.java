package dev.tend.gapi.yaml;

import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import dev.tend.gapi.yaml.value.ResourceIds;
import dev.tend.gapi.yaml.value.Scope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a file's {@code edges}, and the shorthands for edges on a resource. */
final class EdgeReader {
  private static final List<String> EDGE_KEYS = List.of("name", "from", "to", "notify");
  private static final List<String> END_KEYS = List.of("kind", "name");
  static final List<String> KIND_SPELLINGS = List.of("kind", "type", "res");

  private final Scope scope;
  private final Draft draft;
  private final Problems problems;

  EdgeReader(Scope scope, Draft draft, Problems problems) {
    this.scope = scope;
    this.draft = draft;
    this.problems = problems;
  }

  void read(Node.Mapping file) {
    Node edges = file.get("edges");
    if (edges == null) {
      return;
    }
    try {
      for (Node edge : Expect.list(edges, "edges must be a list, each starting with \"- \"")) {
        readEdge(edge);
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  /** Reads {@code before}, {@code after}, {@code notify} or {@code subscribe}. */
  void readShorthand(ResourceId owner, String key, Node targets) {
    for (Collect.Tie tie : ties(key, targets)) {
      Draft.End self = new Draft.End(owner, tie.place());
      Draft.End other = new Draft.End(tie.other(), tie.place());
      boolean in = tie.otherIsFirst();
      draft.addShorthand(in ? other : self, in ? self : other, tie.type(), tie.place());
    }
  }

  /** What such a key says, whoever has it. */
  List<Collect.Tie> ties(String key, Node targets) {
    Edge.Type type =
        key.equals("notify") || key.equals("subscribe") ? Edge.Type.NOTIFY : Edge.Type.PLAIN;
    boolean otherIsFirst = key.equals("after") || key.equals("subscribe");
    List<Collect.Tie> ties = new ArrayList<>();
    for (Node target : Expect.oneOrMore(targets)) {
      Draft.End other = end(target);
      if (other != null) {
        ties.add(new Collect.Tie(other.id(), otherIsFirst, type, target.place()));
      }
    }
    return ties;
  }

  private void readEdge(Node written) {
    try {
      Node.Mapping edge =
          Expect.map(scope.resolve(written), "an edge must be a map with \"from\" and \"to\"");
      problems.addUnknownKeys(edge, "an edge", EDGE_KEYS, List.of());
      Draft.End from = end(edge, "from");
      Draft.End to = end(edge, "to");
      Node notify = edge.get("notify");
      Edge.Type type = Edge.Type.PLAIN;
      if (notify != null) {
        type = Expect.flag(notify, "an edge's notify") ? Edge.Type.NOTIFY : Edge.Type.ORDER;
      }
      if (from != null && to != null) {
        draft.addEdge(from, to, type, edge.place());
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  private Draft.@Nullable End end(Node.Mapping edge, String key) {
    Node end = edge.get(key);
    if (end == null) {
      problems.add(edge.place(), "this edge has no \"" + key + "\"; add " + key + ": kind[name]");
      return null;
    }
    return end(end);
  }

  private Draft.@Nullable End end(Node end) {
    try {
      ResourceId id = id(end);
      if (Draft.isExport(id)) {
        throw new InvalidGraphException(
            end.place(), "an edge cannot name an export; collect it, and name it without the @@");
      }
      return new Draft.End(id, end.place());
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      return null;
    }
  }

  private ResourceId id(Node end) throws InvalidGraphException {
    if (!(end instanceof Node.Mapping map)) {
      return ResourceIds.parse(Expect.text(end, "the end of an edge"), end.place());
    }
    problems.addUnknownKeys(map, "the end of an edge", END_KEYS, KIND_SPELLINGS);
    Node kind = Expect.oneOf(map, KIND_SPELLINGS);
    Node name = map.get("name");
    if (kind == null || name == null) {
      throw new InvalidGraphException(
          end.place(), "the end of an edge needs both \"kind\" and \"name\"");
    }
    return new ResourceId(
        ResourceIds.kind(Expect.text(kind, "a kind")), Expect.text(name, "a name"));
  }
}
