package dev.tend.cli.report;

import dev.tend.engine.KindReference;
import dev.tend.kit.json.JsonObject;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schema with which an editor checks and completes a YAML graph. */
public final class GraphSchema {
  private static final String DIALECT = "http://json-schema.org/draft-07/schema#";
  private static final List<String> MAP_OR_NULL = List.of("object", "null");

  private GraphSchema() {}

  public static JsonObject ofGraph(List<KindReference> kinds, List<KindReference.Field> meta) {
    Map<String, Object> lists = new LinkedHashMap<>();
    for (KindReference kind : kinds) {
      lists.put(kind.name(), listOf(kind.doc(), resource(kind, meta)));
    }
    JsonObject keys =
        JsonObject.of(
            "graph", doc("The graph's name."),
            "comment", doc("Free text with no effect."),
            "hostname", doc("This host's name, unless --hostname gives one."),
            "remote", doc("For --remote: the host's ssh:// URL, or a list of them."),
            "include", doc("Files or globs to read as part of this graph."),
            "on_remove", onRemove("each resource"),
            "vars", doc("Variables.").with("type", MAP_OR_NULL),
            "resources",
                JsonObject.of(
                    "type", MAP_OR_NULL, "properties", lists, "additionalProperties", false),
            "collect", listOf("Adds the resources that hosts export.", collect()),
            "share", doc("Names of the variables that other hosts see under hosts."),
            "edges", listOf("Orders pairs of resources.", edge()));
    return withDialect(objectWithOnly(keys, List.of()));
  }

  public static JsonObject ofKind(KindReference kind, List<KindReference.Field> meta) {
    return withDialect(resource(kind, meta));
  }

  private static JsonObject resource(KindReference kind, List<KindReference.Field> meta) {
    Map<String, Object> keys = new LinkedHashMap<>();
    keys.put("name", doc("Identifies the resource within its kind. @@NAME exports it."));
    keys.putAll(properties(kind.fields()));
    kind.ignored().forEach(key -> keys.put(key, doc("Accepted for old graphs, with no effect.")));
    JsonObject metaBlock = objectWithOnly(properties(meta), List.of());
    JsonObject common =
        JsonObject.of(
            "meta", metaBlock.with("type", List.of("object", "string", "null")),
            "on_remove", onRemove("this resource"),
            "before", doc("kind[name], or a list of them, that must come after this one."),
            "after", doc("kind[name], or a list of them, that must come before this one."),
            "notify", doc("kind[name], or a list of them, to refresh when this one changes."),
            "subscribe", doc("kind[name], or a list of them, whose changes refresh this one."),
            "when", doc("An expression. If it is false, the resource is left out."),
            "each", doc("A list or map. The resource is repeated for each item."));
    keys.putAll(common.entries());
    List<String> required = new ArrayList<>(List.of("name"));
    kind.fields().stream()
        .filter(KindReference.Field::required)
        .forEach(field -> required.add(field.name()));
    return objectWithOnly(keys, required);
  }

  private static JsonObject onRemove(String subject) {
    var schema = Map.of("type", "string", "enum", List.of("undo", "keep"));
    return taggable("Whether " + subject + " is undone once it leaves the graph.", schema);
  }

  private static JsonObject collect() {
    return objectWithOnly(
        JsonObject.of(
            "kind", doc("The kind to collect."),
            "host", doc("A glob for the exporter's name."),
            "name", doc("A glob for the resource's name."),
            "pattern", doc("Confines files to plain content in this folder, which ends with a /."),
            "allow", doc("What exports may set beyond that: fields, directory or meta."),
            "before", doc("kind[name], or a list of them, that must come after each one."),
            "after", doc("kind[name], or a list of them, that must come before each one."),
            "notify", doc("kind[name], or a list of them, to refresh when one changes."),
            "subscribe", doc("kind[name], or a list of them, whose changes refresh each one."),
            "when", doc("An expression. If it is false, nothing is collected.")),
        List.of("kind"));
  }

  private static JsonObject edge() {
    JsonObject id = JsonObject.of("kind", doc("The kind."), "name", doc("The name."));
    JsonObject end =
        objectWithOnly(id, List.of("kind", "name"))
            .with("type", List.of("object", "string"))
            .with("description", "A map, or kind[name].");
    JsonObject keys =
        JsonObject.of("name", doc("A label with no effect."), "from", end, "to", end)
            .with("notify", doc("Whether a change of from refreshes to."));
    return objectWithOnly(keys, List.of("from", "to"));
  }

  private static Map<String, Object> properties(List<KindReference.Field> fields) {
    Map<String, Object> properties = new LinkedHashMap<>();
    fields.forEach(field -> properties.put(field.name(), taggable(field.doc(), field.schema())));
    return properties;
  }

  private static JsonObject taggable(String doc, Map<?, ?> schema) {
    return doc(doc).with("anyOf", TaggedValueSchema.choicesFor(schema));
  }

  private static JsonObject objectWithOnly(Object keys, List<String> required) {
    return JsonObject.of(
        "type", "object", "properties", keys, "required", required, "additionalProperties", false);
  }

  private static JsonObject listOf(String doc, JsonObject item) {
    return doc(doc).with("type", List.of("array", "null")).with("items", item);
  }

  private static JsonObject doc(String text) {
    return JsonObject.of("description", text);
  }

  private static JsonObject withDialect(JsonObject schema) {
    Map<String, Object> whole = new LinkedHashMap<>(Map.of("$schema", DIALECT));
    whole.putAll(schema.entries());
    return new JsonObject(whole).with("definitions", TaggedValueSchema.definitions());
  }
}
