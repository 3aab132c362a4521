package dev.tend.engine.plan;

import dev.tend.api.Failure;
import dev.tend.api.graph.Collect;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Edge;
import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Sharing;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import java.util.List;

/** Reads and writes the graph of a saved plan. */
final class SavedGraph {
  private SavedGraph() {}

  static Value.Mapping write(Graph graph) {
    Sharing sharing = graph.sharing();
    return PlanObject.of(
        "name", graph.name(),
        "hostname", graph.hostname().orElse(""),
        "resources", graph.resources().stream().map(SavedGraph::write).toList(),
        "edges", graph.edges().stream().map(SavedGraph::write).toList(),
        "exports", sharing.exports().stream().map(SavedGraph::write).toList(),
        "collects", sharing.collects().stream().map(SavedGraph::write).toList(),
        "facts", sharing.facts().stream().map(facts -> SavedValues.write(facts, "")).toList());
  }

  static Value.Mapping write(Declaration declared) {
    String file = SavedValues.fileOf(declared.place());
    return PlanObject.of(
        "resource", PlanObject.of(declared.id()),
        "file", file,
        "fields", SavedValues.write(declared.fields(), file),
        "meta", SavedValues.write(declared.meta(), file));
  }

  private static Value.Mapping write(Edge edge) {
    return PlanObject.of(
        "from", PlanObject.of(edge.from()), "to", PlanObject.of(edge.to()), "type", edge.type());
  }

  private static Value.Mapping write(Collect collect) {
    return PlanObject.of(
        "kind", collect.kind(),
        "host", collect.host(),
        "name", collect.name(),
        "fields", SavedValues.write(collect.fields(), ""),
        "meta", SavedValues.write(collect.meta(), ""),
        "folder", collect.folder().map(Path::toString).orElse(""),
        "allow", collect.allowed().stream().map(word -> PlanObject.of("word", word)).toList(),
        "ties",
            collect.ties().stream()
                .map(tie ->
                    PlanObject.of(
                        "other",
                        PlanObject.of(tie.other()),
                        "first",
                        tie.otherIsFirst(),
                        "type",
                        tie.type()))
                .toList());
  }

  static Graph read(PlanObject graph) throws Failure {
    return new Graph(
        graph.text("name"),
        graph.optional("hostname"),
        graph.list("resources", SavedGraph::declaration),
        graph.list(
            "edges", edge -> new Edge(edge.id("from"), edge.id("to"), typeOf(edge), Place.NOWHERE)),
        new Sharing(
            graph.list("exports", SavedGraph::declaration),
            graph.list("collects", SavedGraph::collect),
            graph.list("facts", facts -> SavedValues.read(facts, Place.NOWHERE)).stream()
                .findFirst(),
            List.of()));
  }

  private static Declaration declaration(PlanObject object) throws Failure {
    Place place = Place.of(object.text("file"));
    return new Declaration(
        object.id("resource"),
        SavedValues.read(object.object("fields"), place),
        SavedValues.read(object.object("meta"), place),
        place);
  }

  private static Collect collect(PlanObject object) throws Failure {
    if (object.text("folder").contains("\0")) {
      throw PlanObject.damaged("\"folder\" is not a path");
    }
    return new Collect(
        object.text("kind"),
        object.text("host"),
        object.text("name"),
        SavedValues.read(object.object("fields"), Place.NOWHERE),
        SavedValues.read(object.object("meta"), Place.NOWHERE),
        object.optional("folder").map(Path::of),
        object.has("allow") ? object.list("allow", allowed -> allowed.text("word")) : List.of(),
        object.list(
            "ties",
            tie -> new Collect.Tie(tie.id("other"), tie.flag("first"), typeOf(tie), Place.NOWHERE)),
        Place.NOWHERE);
  }

  private static Edge.Type typeOf(PlanObject object) throws Failure {
    try {
      return Edge.Type.valueOf(object.text("type"));
    } catch (IllegalArgumentException e) {
      throw PlanObject.damaged("\"type\" is no type of edge");
    }
  }
}
