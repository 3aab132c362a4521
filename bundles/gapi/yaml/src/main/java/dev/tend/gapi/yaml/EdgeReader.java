package dev.tend.gapi.yaml;

import dev.tend.api.graph.Barriers;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.ResourceId;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.ResourceIdParser;
import dev.tend.gapi.yaml.value.VariableScope;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a file's {@code edges}, and the shorthands for edges on a resource. */
record EdgeReader(VariableScope scope, GraphBuilder builder, ProblemCollector problems) {
  private static final List<String> EDGE_KEYS = List.of("name", "from", "to", "notify");
  private static final List<String> END_KEYS = List.of("kind", "name");
  static final List<String> SHORTHANDS = List.of("before", "after", "notify", "subscribe");
  static final List<String> KIND_SPELLINGS = List.of("kind", "type", "res");

  void read(YamlNode.Mapping file) {
    YamlNode edges = file.get("edges");
    String rule = "edges must be a list, each starting with \"- \"";
    try {
      for (YamlNode edge : edges == null ? List.<YamlNode>of() : ExpectNode.list(edges, rule)) {
        readEdge(edge);
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  /** Reads {@code before}, {@code after}, {@code notify} or {@code subscribe}. */
  void readShorthand(ResourceId owner, String key, YamlNode targets) {
    readShorthand(owner, null, key, targets);
  }

  /** The same for a use of a role. Its ends are looked up where the use is written. */
  void readShorthand(RoleInstance owner, String key, YamlNode targets) {
    readShorthand(owner.id(), owner, key, targets);
  }

  private void readShorthand(
      ResourceId owner, @Nullable RoleInstance use, String key, YamlNode targets) {
    for (Collect.Tie tie : ties(key, targets)) {
      EdgeEnd self = new EdgeEnd(owner, tie.place(), use);
      EdgeEnd other = new EdgeEnd(tie.other(), tie.place(), null);
      boolean in = tie.otherIsFirst();
      builder.addShorthand(in ? other : self, in ? self : other, tie.type(), tie.place());
    }
  }

  /** The edges that one of those four keys stands for, on a resource or on a collect. */
  List<Collect.Tie> ties(String key, @Nullable YamlNode targets) {
    Edge.Type type =
        key.equals("notify") || key.equals("subscribe") ? Edge.Type.NOTIFY : Edge.Type.PLAIN;
    boolean otherIsFirst = key.equals("after") || key.equals("subscribe");
    List<Collect.Tie> ties = new ArrayList<>();
    for (YamlNode target : ExpectNode.oneOrMore(targets)) {
      EdgeEnd other = end(target);
      if (other != null) {
        ties.add(new Collect.Tie(other.id(), otherIsFirst, type, target.place()));
      }
    }
    return ties;
  }

  private void readEdge(YamlNode written) {
    try {
      YamlNode.Mapping edge =
          ExpectNode.map(scope.resolve(written), "an edge must be a map with \"from\" and \"to\"");
      problems.addUnknownKeys(edge, "an edge", EDGE_KEYS, List.of());
      EdgeEnd from = end(edge, "from");
      EdgeEnd to = end(edge, "to");
      YamlNode notify = edge.get("notify");
      Edge.Type type = Edge.Type.PLAIN;
      if (notify != null) {
        type = ExpectNode.flag(notify, "an edge's notify") ? Edge.Type.NOTIFY : Edge.Type.ORDER;
      }
      if (from != null && to != null) {
        builder.addEdge(from, to, type, edge.place());
      }
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
    }
  }

  private @Nullable EdgeEnd end(YamlNode.Mapping edge, String key) {
    YamlNode end = edge.get(key);
    if (end == null) {
      problems.add(edge.place(), "this edge has no \"" + key + "\"; add " + key + ": kind[name]");
      return null;
    }
    return end(end);
  }

  private @Nullable EdgeEnd end(YamlNode end) {
    try {
      ResourceId id = id(end);
      if (GraphBuilder.isExport(id)) {
        throw new InvalidGraphException(
            end.place(), "an edge cannot name an export; collect it, and name it without the @@");
      } else if (Barriers.isBarrier(id)) {
        throw new InvalidGraphException(
            end.place(), "an edge cannot name " + id + "; write role[" + id.name() + "]");
      }
      return new EdgeEnd(id, end.place(), null);
    } catch (InvalidGraphException invalid) {
      problems.add(invalid);
      return null;
    }
  }

  private ResourceId id(YamlNode end) throws InvalidGraphException {
    if (!(end instanceof YamlNode.Mapping map)) {
      return ResourceIdParser.parse(ExpectNode.text(end, "the end of an edge"), end.place());
    }
    problems.addUnknownKeys(map, "the end of an edge", END_KEYS, KIND_SPELLINGS);
    YamlNode kind = ExpectNode.oneOf(map, KIND_SPELLINGS);
    YamlNode name = map.get("name");
    if (kind == null || name == null) {
      throw new InvalidGraphException(
          end.place(), "the end of an edge needs both \"kind\" and \"name\"");
    }
    return new ResourceId(
        ResourceIdParser.kind(ExpectNode.text(kind, "a kind")), ExpectNode.text(name, "a name"));
  }
}
