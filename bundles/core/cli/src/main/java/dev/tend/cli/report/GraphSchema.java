package dev.tend.cli.report;

import static dev.tend.cli.report.TaggedValueSchema.object;

import dev.tend.engine.KindReference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The JSON Schema with which an editor checks and completes a YAML graph. */
public final class GraphSchema {
  private static final String DIALECT = "http://json-schema.org/draft-07/schema#";

  private GraphSchema() {}

  public static Map<String, Object> ofGraph(
      List<KindReference> kinds, List<KindReference.Field> meta) {
    Map<String, Object> lists = new LinkedHashMap<>();
    for (KindReference kind : kinds) {
      lists.put(kind.name(), listOf(kind.doc(), resource(kind, meta)));
    }
    Map<String, Object> keys =
        object(
            "graph", doc("The graph's name."),
            "comment", doc("Free text with no effect."),
            "hostname", doc("This host's name, unless --hostname gives one."),
            "remote", doc("For --remote: the host's ssh:// URL, or a list of them."),
            "include", doc("Files or globs to read as part of this graph."),
            "on_remove", onRemove("each resource"),
            "vars", object("description", "Variables.", "type", List.of("object", "null")),
            "resources",
                object(
                    "type",
                    List.of("object", "null"),
                    "properties",
                    lists,
                    "additionalProperties",
                    false),
            "collect", listOf("Adds the resources that hosts export.", collect()),
            "share", doc("Names of the variables that other hosts see under hosts."),
            "edges", listOf("Orders pairs of resources.", edge()));
    return withDialect(objectWithOnly(keys, List.of()));
  }

  public static Map<String, Object> ofKind(KindReference kind, List<KindReference.Field> meta) {
    return withDialect(resource(kind, meta));
  }

  private static Map<String, Object> resource(KindReference kind, List<KindReference.Field> meta) {
    Map<String, Object> keys =
        object("name", doc("Identifies the resource within its kind. @@NAME exports it."));
    keys.putAll(properties(kind.fields()));
    kind.ignored().forEach(key -> keys.put(key, doc("Accepted for old graphs, with no effect.")));
    Map<String, Object> metaBlock = objectWithOnly(properties(meta), List.of());
    metaBlock.put("type", List.of("object", "string", "null"));
    keys.putAll(
        object(
            "meta", metaBlock,
            "on_remove", onRemove("this resource"),
            "before", doc("kind[name], or a list of them, that must come after this one."),
            "after", doc("kind[name], or a list of them, that must come before this one."),
            "notify", doc("kind[name], or a list of them, to refresh when this one changes."),
            "subscribe", doc("kind[name], or a list of them, whose changes refresh this one."),
            "when", doc("An expression. If it is false, the resource is left out."),
            "each", doc("A list or map. The resource is repeated for each item.")));
    List<String> required = new ArrayList<>(List.of("name"));
    kind.fields().stream()
        .filter(KindReference.Field::required)
        .forEach(field -> required.add(field.name()));
    return objectWithOnly(keys, required);
  }

  private static Map<String, Object> onRemove(String subject) {
    Map<String, Object> schema = doc("Whether " + subject + " is undone once it leaves the graph.");
    schema.putAll(
        TaggedValueSchema.allowedIn(object("type", "string", "enum", List.of("undo", "keep"))));
    return schema;
  }

  private static Map<String, Object> collect() {
    return objectWithOnly(
        object(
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

  private static Map<String, Object> edge() {
    Map<String, Object> end =
        objectWithOnly(
            object("kind", doc("The kind."), "name", doc("The name.")), List.of("kind", "name"));
    end.putAll(object("type", List.of("object", "string"), "description", "A map, or kind[name]."));
    return objectWithOnly(
        object(
            "name",
            doc("A label with no effect."),
            "from",
            end,
            "to",
            end,
            "notify",
            doc("Whether a change of from refreshes to.")),
        List.of("from", "to"));
  }

  private static Map<String, Object> properties(List<KindReference.Field> fields) {
    Map<String, Object> properties = new LinkedHashMap<>();
    for (KindReference.Field field : fields) {
      Map<String, Object> schema = doc(field.doc());
      schema.putAll(TaggedValueSchema.allowedIn(field.schema()));
      properties.put(field.name(), schema);
    }
    return properties;
  }

  private static Map<String, Object> objectWithOnly(
      Map<String, Object> keys, List<String> required) {
    return object(
        "type", "object", "properties", keys, "required", required, "additionalProperties", false);
  }

  private static Map<String, Object> listOf(String doc, Map<String, Object> item) {
    return object("description", doc, "type", List.of("array", "null"), "items", item);
  }

  private static Map<String, Object> doc(String text) {
    return object("description", text);
  }

  private static Map<String, Object> withDialect(Map<String, Object> schema) {
    Map<String, Object> whole = object("$schema", DIALECT);
    whole.putAll(schema);
    whole.put("definitions", TaggedValueSchema.definitions());
    return whole;
  }
}
