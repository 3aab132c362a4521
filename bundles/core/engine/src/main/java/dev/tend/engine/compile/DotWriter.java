package dev.tend.engine.compile;

import dev.tend.engine.Plan;
import java.io.StringWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jgrapht.Graph;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;
import org.jgrapht.nio.Attribute;
import org.jgrapht.nio.DefaultAttribute;
import org.jgrapht.nio.dot.DOTExporter;

/** Writes a graph in Graphviz's language. Auto-edges are dashed, and notifying ones bold. */
public final class DotWriter {
  private DotWriter() {}

  static String of(CompiledGraph compiled) {
    Graph<Step, StepEdge> graph = StepGraph.emptyGraph();
    compiled.steps().forEach(graph::addVertex);
    compiled.stepEdges().forEach(edge -> graph.addEdge(edge.from(), edge.to(), edge));
    DOTExporter<Step, StepEdge> exporter = new DOTExporter<>();
    exporter.setVertexAttributeProvider(step -> Map.of("label", label(step.id().toString())));
    exporter.setEdgeAttributeProvider(DotWriter::style);
    StringWriter text = new StringWriter();
    exporter.exportGraph(graph, text);
    return text.toString();
  }

  /** Writes an execution graph. Nodes that apply no resource are dashed. */
  public static String ofOperations(List<Plan.Operation> operations) {
    Graph<Integer, DefaultEdge> graph = new DefaultDirectedGraph<>(null, DefaultEdge::new, false);
    for (int i = 0; i < operations.size(); i++) {
      graph.addVertex(i);
      for (int earlier : operations.get(i).after()) {
        graph.addEdge(earlier, i);
      }
    }
    DOTExporter<Integer, DefaultEdge> exporter = new DOTExporter<>();
    exporter.setVertexAttributeProvider(i ->
        new TreeMap<>(
            Map.of(
                "label", label(operations.get(i).label()),
                "style",
                    DefaultAttribute.createAttribute(
                        operations.get(i).work() == Plan.Work.APPLY ? "solid" : "dashed"))));
    StringWriter text = new StringWriter();
    exporter.exportGraph(graph, text);
    return text.toString();
  }

  private static Map<String, Attribute> style(StepEdge edge) {
    Map<String, Attribute> attributes = new LinkedHashMap<>();
    if (edge.notifies()) {
      attributes.put("style", DefaultAttribute.createAttribute("bold"));
      attributes.put("label", label("notify"));
    } else if (edge.auto()) {
      attributes.put("style", DefaultAttribute.createAttribute("dashed"));
    }
    return attributes;
  }

  /** JGraphT escapes only quotes, but Graphviz also reads backslashes and entities in a label. */
  private static Attribute label(String text) {
    return DefaultAttribute.createAttribute(
        text.replace("\\", "\\\\")
            .replace("&", "&amp;")
            .replace("\n", "\\n")
            .replaceAll("\\p{Cntrl}", "\uFFFD"));
  }
}
