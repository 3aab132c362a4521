package dev.tend.cli.report;

import dev.tend.api.gapi.GraphVariable;
import dev.tend.api.graph.Place;
import dev.tend.control.output.PlainText;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayList;
import java.util.List;

/** What {@code tend vars} prints. */
public record VariableListing(List<GraphVariable> variables) {
  public List<String> lines() {
    List<String> lines = new ArrayList<>();
    for (GraphVariable variable : variables) {
      String json = variable.json().replace("\"(secret)\"", "(secret)");
      lines.add(
          variable.name()
              + variable.error().map(why -> " has no value: " + why).orElse(" = " + json));
      String verb = "  from ";
      for (Place place : variable.places()) {
        lines.add(verb + (place.file().isEmpty() ? "--var" : place.file() + ":" + place.line()));
        verb = "  overrides ";
      }
    }
    return lines.stream().map(PlainText::escape).toList();
  }

  public String json() {
    return JsonWriter.toText(
        JsonObject.of("variables", variables.stream().map(VariableListing::json).toList()));
  }

  private static JsonObject json(GraphVariable variable) {
    List<JsonObject> places = variable.places().stream().map(VariableListing::json).toList();
    return JsonObject.of(
            "name", variable.name(),
            "value", new JsonWriter.Verbatim(variable.json()),
            "error", variable.error())
        .with("from", places.stream().findFirst())
        .with("overrides", places.stream().skip(1).toList());
  }

  private static JsonObject json(Place place) {
    return place.file().isEmpty()
        ? JsonObject.of("file", JsonObject.NULL, "line", JsonObject.NULL)
        : JsonObject.of("file", place.file(), "line", place.line());
  }
}
