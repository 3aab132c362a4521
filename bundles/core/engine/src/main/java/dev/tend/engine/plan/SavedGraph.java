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

/** A graph in a saved plan. */
final class SavedGraph {
  private SavedGraph() {}

  static Value.Mapping write(Graph graph) {
    Sharing sharing = graph.sharing();
    return Sheet.of(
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
    return Sheet.of(
        "resource", Sheet.of(declared.id()),
        "file", file,
        "fields", SavedValues.write(declared.fields(), file),
        "meta", SavedValues.write(declared.meta(), file));
  }

  private static Value.Mapping write(Edge edge) {
    return Sheet.of("from", Sheet.of(edge.from()), "to", Sheet.of(edge.to()), "type", edge.type());
  }

  private static Value.Mapping write(Collect collect) {
    return Sheet.of(
        "kind", collect.kind(),
        "host", collect.host(),
        "name", collect.name(),
        "fields", SavedValues.write(collect.fields(), ""),
        "meta", SavedValues.write(collect.meta(), ""),
        "folder", collect.folder().map(Path::toString).orElse(""),
        "allow", collect.allowed().stream().map(word -> Sheet.of("word", word)).toList(),
        "ties",
            collect.ties().stream()
                .map(tie ->
                    Sheet.of(
                        "other",
                        Sheet.of(tie.other()),
                        "first",
                        tie.otherIsFirst(),
                        "type",
                        tie.type()))
                .toList());
  }

  static Graph read(Sheet graph) throws Failure {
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

  private static Declaration declaration(Sheet sheet) throws Failure {
    Place place = Place.of(sheet.text("file"));
    return new Declaration(
        sheet.id("resource"),
        SavedValues.read(sheet.sheet("fields"), place),
        SavedValues.read(sheet.sheet("meta"), place),
        place);
  }

  private static Collect collect(Sheet sheet) throws Failure {
    if (sheet.text("folder").contains("\0")) {
      throw Sheet.damaged("\"folder\" is not a path");
    }
    return new Collect(
        sheet.text("kind"),
        sheet.text("host"),
        sheet.text("name"),
        SavedValues.read(sheet.sheet("fields"), Place.NOWHERE),
        SavedValues.read(sheet.sheet("meta"), Place.NOWHERE),
        sheet.optional("folder").map(Path::of),
        sheet.has("allow") ? sheet.list("allow", allowed -> allowed.text("word")) : List.of(),
        sheet.list(
            "ties",
            tie -> new Collect.Tie(tie.id("other"), tie.flag("first"), typeOf(tie), Place.NOWHERE)),
        Place.NOWHERE);
  }

  private static Edge.Type typeOf(Sheet sheet) throws Failure {
    try {
      return Edge.Type.valueOf(sheet.text("type"));
    } catch (IllegalArgumentException e) {
      throw Sheet.damaged("\"type\" is no type of edge");
    }
  }
}
