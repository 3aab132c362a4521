package dev.tend.gapi.yaml;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.ResourceExpander.Condition;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.ValueConverter;
import dev.tend.gapi.yaml.value.VariableScope;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the sections that a graph's files and a role's have in common. */
final class SectionReader {
  private final GraphBuilder builder;
  private final ValueConverter values = new ValueConverter();
  private final InputFiles inputs;
  private final Path graph;
  private @Nullable UseReader uses;
  private long resourceCount;

  SectionReader(GraphBuilder builder, InputFiles inputs, Path graph) {
    this.builder = builder;
    this.inputs = inputs;
    this.graph = graph;
  }

  /** Reads the graph's own files, and the roles that they use. It throws only at a limit. */
  void readGraph(List<YamlNode.Mapping> files, VariableScope scope) throws InvalidGraphException {
    for (YamlNode.Mapping file : files) {
      if (uses == null && file.entries().containsKey(UseReader.KEY)) {
        uses = new UseReader(new RoleFiles(inputs, graph), this, values);
        builder.enter(RoleInstance.ofGraph());
      }
    }
    read(files, scope, builder, new Condition.Met());
    if (uses != null && builder.namesUnknownEnd()) {
      uses.findLeftOut(builder);
    }
  }

  /**
   * Reads files into a builder, under the outcome of the {@code when} of the uses that led here.
   */
  void read(List<YamlNode.Mapping> files, VariableScope scope, GraphBuilder into, Condition outer)
      throws InvalidGraphException {
    resourceCount = ResourceExpander.limitCount(files, scope, resourceCount);
    EdgeReader edges = new EdgeReader(scope, into, into.problems());
    ResourceReader resources = new ResourceReader(scope, into, edges, values, outer);
    for (YamlNode.Mapping file : files) {
      YamlNode.Entry used = file.entries().get(UseReader.KEY);
      if (uses != null && used != null) {
        uses.read(used.value(), edges);
      }
      resources.read(file);
      if (outer instanceof Condition.Unmet) {
        continue;
      }
      edges.read(file);
      if (file.get("collect") == null) {
        continue;
      }
      if (outer instanceof Condition.Unknown unknown) {
        into.reportUnread(new InvalidGraphException(List.of(unknown.missing())));
      } else {
        new CollectReader(scope, into, edges).read(file);
      }
    }
  }
}
