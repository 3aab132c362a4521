package dev.tend.gapi.yaml;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.ResourceExpander.Condition;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.WorldProblems;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.value.ResourceIdParser;
import dev.tend.gapi.yaml.value.ValueConverter;
import dev.tend.gapi.yaml.value.VariableScope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads a file's {@code resources} into declarations.
 *
 * @param outer the outcome of the {@code when} of the uses that led to the file
 */
record ResourceReader(
    VariableScope fileScope,
    GraphBuilder builder,
    EdgeReader edges,
    ValueConverter values,
    Condition outer) {
  static final List<String> SPELLINGS = List.of("resources", "types");

  /** The fields that hold free text, in which a variable with no value may leave a gap. */
  private static final List<String> FREE_TEXT =
      List.of("content", "body", "comment", "description");

  void read(YamlNode.Mapping file) {
    try {
      YamlNode resources = ExpectNode.oneOf(file, SPELLINGS);
      if (resources != null) {
        String rule = "resources must be a map from each kind to a list, as in \"file: [...]\"";
        for (YamlNode.Entry kind : ExpectNode.map(resources, rule).entries().values()) {
          readKind(ResourceIdParser.kind(kind.key()), kind.value());
        }
      }
    } catch (InvalidGraphException invalid) {
      builder.reportUnread(invalid);
    }
  }

  private void readKind(String kind, YamlNode list) {
    if (list instanceof YamlNode.Null) {
      return;
    }
    try {
      String rule = "the " + kind + " resources must be a list, each starting with \"- name:\"";
      for (YamlNode item : ExpectNode.list(list, rule)) {
        readItem(kind, item);
      }
    } catch (InvalidGraphException invalid) {
      builder.reportUnread(invalid);
    }
  }

  private void readItem(String kind, YamlNode written) {
    try {
      YamlNode.Mapping item =
          ExpectNode.map(written, "a resource must be a map, as in \"- name: NAME\"");
      YamlNode name = nameOf(kind, item);
      for (ResourceExpander.Instance instance : ResourceExpander.expand(item, fileScope)) {
        Condition condition = instance.condition().within(outer);
        if (condition instanceof Condition.Unmet unmet) {
          leaveOut(kind, name, instance.scope(), unmet.place());
        } else if (!declare(id(kind, name, instance.scope()), item, instance.scope(), condition)
            && item.get("each") != null) {
          // The other items of the each would most likely give the same error, so they are skipped.
          builder.reportUnread(new InvalidGraphException(List.of()));
          return;
        }
      }
    } catch (InvalidGraphException invalid) {
      builder.reportUnread(invalid);
    }
  }

  private static YamlNode nameOf(String kind, YamlNode.Mapping item) throws InvalidGraphException {
    YamlNode name = item.get("name");
    if (name != null) {
      return name;
    }
    Optional<String> misspelling = Spelling.nearest("name", item.entries().keySet());
    String cure =
        misspelling.isEmpty() || misspelling.get().equals("name")
            ? "add \"name: NAME\""
            : "did you mean \"name\" for \"" + misspelling.get() + "\"?";
    throw new InvalidGraphException(
        item.place(), "this " + kind + " resource has no name; " + cure);
  }

  private static ResourceId id(String kind, YamlNode name, VariableScope scope)
      throws InvalidGraphException {
    String text = ExpectNode.text(scope.resolve(name), "a resource's name");
    if (text.startsWith(GraphBuilder.EXPORT_PREFIX)) {
      // The @@ must be written out, or another host's value could turn a resource into an export.
      YamlNode written = name instanceof YamlNode.Tagged tagged ? tagged.argument() : name;
      if (!(written instanceof YamlNode.Scalar scalar
          && scalar.text().startsWith(GraphBuilder.EXPORT_PREFIX))) {
        throw new InvalidGraphException(
            name.place(),
            "a value cannot supply the @@ of an export; write it out, as in !text \"@@{{ x }}\"");
      } else if (text.equals(GraphBuilder.EXPORT_PREFIX)) {
        throw new InvalidGraphException(name.place(), "this export has no name; add one after @@");
      }
    }
    return new ResourceId(kind, text);
  }

  private void leaveOut(String kind, YamlNode name, VariableScope scope, Place condition) {
    try {
      builder.leaveOut(id(kind, name, scope), condition);
    } catch (InvalidGraphException guarded) {
      // The name may need the variable whose absence made the condition false.
    }
  }

  /** Adds a resource to the graph, and returns whether all its fields could be read. */
  private boolean declare(
      ResourceId id, YamlNode.Mapping item, VariableScope scope, Condition condition) {
    List<Value.Entry> fields = new ArrayList<>(item.entries().size());
    Value.Mapping meta = Value.Mapping.EMPTY;
    OnRemoveSetting onRemove = null;
    Problem missing = condition instanceof Condition.Unknown it ? it.missing() : null;
    boolean complete = true;
    for (YamlNode.Entry entry : item.entries().values()) {
      String key = entry.key();
      try {
        switch (key) {
          case "name", "when", "each" -> {}
          case OnRemoveSetting.KEY -> onRemove = OnRemoveSetting.read(scope.resolve(entry.value()));
          case "before", "after", "notify", "subscribe" -> readShorthand(id, entry, scope);
          case "meta" -> meta = meta(scope.resolve(entry.value()), values);
          default -> {
            YamlNode value = fieldValue(entry, scope);
            if (!(value instanceof YamlNode.Null)) {
              fields.add(new Value.Entry(key, entry.place(), values.of(value)));
            }
          }
        }
      } catch (InvalidGraphException invalid) {
        if (WorldProblems.accountFor(invalid)) {
          missing = missing == null ? invalid.problems().getFirst() : missing;
        } else if (condition instanceof Condition.Met) {
          // While the condition is unknown, errors are ignored: it may be there to prevent them.
          builder.problems().add(invalid);
          complete = false;
        }
      }
    }
    try {
      meta = onRemove == null ? meta : onRemove.addTo(meta);
    } catch (InvalidGraphException contradiction) {
      builder.problems().add(contradiction);
    }
    Place place = item.place();
    Declaration declared = new Declaration(id, new Value.Mapping(fields, place), meta, place);
    if (missing == null) {
      builder.declare(declared, complete);
    } else {
      builder.declareWaiting(declared, missing);
    }
    return complete;
  }

  private static YamlNode fieldValue(YamlNode.Entry field, VariableScope scope)
      throws InvalidGraphException {
    YamlNode value = scope.resolve(field.value());
    if (value instanceof YamlNode.IncompleteText it
        && FREE_TEXT.contains(field.key())
        && !it.isEmpty()) {
      return it.text();
    } else if (value instanceof YamlNode.Mapping map) {
      return withBareKeys(map, field.value() instanceof YamlNode.Tagged);
    }
    return value;
  }

  /**
   * Gives a key with nothing after it empty text, as mgmt does, where that sets a mount's flag. In
   * a variable's map it is refused, because someone may have yet to fill it in.
   */
  private static YamlNode withBareKeys(YamlNode.Mapping map, boolean fromVariable)
      throws InvalidGraphException {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>(map.entries());
    for (YamlNode.Entry it : map.entries().values()) {
      if (it.value() instanceof YamlNode.Null unset && unset.blank()) {
        if (fromVariable) {
          String cure = "give it one, \"\" for empty text, or ~ to leave it out";
          throw new InvalidGraphException(it.place(), '"' + it.key() + "\" has no value; " + cure);
        }
        entries.put(it.key(), YamlNode.Entry.ofText(it.key(), it.place(), ""));
      }
    }
    return new YamlNode.Mapping(entries, map.place());
  }

  private void readShorthand(ResourceId id, YamlNode.Entry entry, VariableScope scope)
      throws InvalidGraphException {
    if (GraphBuilder.isExport(id)) {
      throw new InvalidGraphException(
          entry.place(),
          "an export cannot have \"" + entry.key() + "\"; put that on the collect that takes it");
    }
    edges.readShorthand(id, entry.key(), scope.resolve(entry.value()));
  }

  static Value.Mapping meta(YamlNode meta, ValueConverter values) throws InvalidGraphException {
    return meta instanceof YamlNode.Null
        ? Value.Mapping.EMPTY
        : (Value.Mapping) values.of(ExpectNode.map(meta, "meta must be a map, as in {retry: 3}"));
  }
}
