package dev.tend.gapi.yaml;

import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.ResourceId;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.Awaited;
import dev.tend.gapi.yaml.syntax.Expect;
import dev.tend.gapi.yaml.syntax.Node;
import dev.tend.gapi.yaml.syntax.Problems;
import dev.tend.gapi.yaml.value.ResourceIds;
import dev.tend.gapi.yaml.value.Scope;
import dev.tend.gapi.yaml.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a file's {@code resources} into declarations. */
final class ResourceReader {

  static final List<String> SPELLINGS = List.of("resources", "types");

  /** The fields that hold free text, in which a variable with no value may leave a gap. */
  private static final List<String> FREE_TEXT =
      List.of("content", "body", "comment", "description");

  private final Scope fileScope;
  private final Draft draft;
  private final Problems problems;
  private final EdgeReader edges;
  private final Values values = new Values();

  ResourceReader(Scope scope, Draft draft, Problems problems) {
    this.fileScope = scope;
    this.draft = draft;
    this.problems = problems;
    this.edges = new EdgeReader(scope, draft, problems);
  }

  void read(Node.Mapping file) {
    try {
      Node resources = Expect.oneOf(file, SPELLINGS);
      if (resources != null) {
        String rule = "resources must be a map from each kind to a list, as in \"file: [...]\"";
        for (Node.Entry kind : Expect.map(resources, rule).entries().values()) {
          readKind(ResourceIds.kind(kind.key()), kind.value());
        }
      }
    } catch (InvalidGraphException invalid) {
      draft.lose(invalid);
    }
  }

  private void readKind(String kind, Node list) {
    if (list instanceof Node.Null) {
      return;
    }
    try {
      String rule = "the " + kind + " resources must be a list, each starting with \"- name:\"";
      for (Node item : Expect.list(list, rule)) {
        readItem(kind, item);
      }
    } catch (InvalidGraphException invalid) {
      draft.lose(invalid);
    }
  }

  private void readItem(String kind, Node written) {
    try {
      Node.Mapping item = Expect.map(written, "a resource must be a map, as in \"- name: NAME\"");
      Node name = nameOf(kind, item);
      for (Instances.Instance instance : Instances.of(item, fileScope)) {

        Place excludedBy = instance.excludedBy();
        if (excludedBy != null) {
          leaveOut(kind, name, instance.scope(), excludedBy);
        } else if (!declare(id(kind, name, instance.scope()), item, instance)
            && item.get("each") != null) {
          // The other items would mostly repeat the complaint, perhaps slowly.
          draft.lose(new InvalidGraphException(List.of()));
          return;
        }
      }
    } catch (InvalidGraphException invalid) {
      draft.lose(invalid);
    }
  }

  private static Node nameOf(String kind, Node.Mapping item) throws InvalidGraphException {
    Node name = item.get("name");
    if (name != null) {
      return name;
    }
    Optional<String> slip = Spelling.nearest("name", item.entries().keySet());
    throw new InvalidGraphException(
        item.place(),
        "this "
            + kind
            + " resource has no name; "
            + (slip.isEmpty() || slip.get().equals("name")
                ? "add \"name: NAME\""
                : "did you mean \"name\" for \"" + slip.get() + "\"?"));
  }

  private static ResourceId id(String kind, Node name, Scope scope) throws InvalidGraphException {
    String text = Expect.text(scope.resolve(name), "a resource's name");
    if (text.startsWith(Draft.EXPORT)) {
      // Otherwise a value, perhaps another host's, could turn a resource into an export.
      Node written = name instanceof Node.Tagged tagged ? tagged.argument() : name;
      if (!(written instanceof Node.Scalar scalar && scalar.text().startsWith(Draft.EXPORT))) {
        throw new InvalidGraphException(
            name.place(),
            "a value cannot supply the @@ of an export; write it out, as in !text \"@@{{ x }}\"");
      } else if (text.equals(Draft.EXPORT)) {
        throw new InvalidGraphException(name.place(), "this export has no name; add one after @@");
      }
    }
    return new ResourceId(kind, text);
  }

  private void leaveOut(String kind, Node name, Scope scope, Place condition) {
    try {
      draft.leaveOut(id(kind, name, scope), condition);
    } catch (InvalidGraphException guarded) {
      // The name may need the very variable whose absence the condition tests.
    }
  }

  /** Returns whether it has no mistake. */
  private boolean declare(ResourceId id, Node.Mapping item, Instances.Instance instance) {
    Scope scope = instance.scope();
    List<Value.Entry> fields = new ArrayList<>(item.entries().size());
    Value.Mapping meta = Value.Mapping.EMPTY;
    OnRemove onRemove = null;
    Problem awaited = instance.awaited();
    boolean complete = true;
    for (Node.Entry entry : item.entries().values()) {
      String key = entry.key();
      try {
        switch (key) {
          case "name", "when", "each" -> {}
          case OnRemove.KEY -> onRemove = OnRemove.read(scope.resolve(entry.value()));
          case "before", "after", "notify", "subscribe" -> readShorthand(id, entry, scope);
          case "meta" -> meta = meta(scope.resolve(entry.value()));
          default -> {
            Node value = fieldValue(entry, scope);
            if (!(value instanceof Node.Null)) {
              fields.add(new Value.Entry(key, entry.place(), values.of(value)));
            }
          }
        }
      } catch (InvalidGraphException invalid) {
        if (Awaited.explains(invalid)) {
          awaited = awaited == null ? invalid.problems().getFirst() : awaited;
        } else if (instance.awaited() == null) {
          // A condition that is not known yet may be there to guard this very value.
          problems.add(invalid);
          complete = false;
        }
      }
    }
    try {
      meta = onRemove == null ? meta : onRemove.statedIn(meta);
    } catch (InvalidGraphException contradiction) {
      problems.add(contradiction);
    }
    Place place = item.place();
    Declaration declared = new Declaration(id, new Value.Mapping(fields, place), meta, place);
    if (awaited == null) {
      draft.declare(declared, complete);
    } else {
      draft.await(declared, awaited);
    }
    return complete;
  }

  private static Node fieldValue(Node.Entry field, Scope scope) throws InvalidGraphException {
    Node value = scope.resolve(field.value());
    if (value instanceof Node.FromBlank it && FREE_TEXT.contains(field.key()) && !it.isEmpty()) {
      return it.text();
    } else if (value instanceof Node.Mapping map) {
      return withBareKeys(map, field.value() instanceof Node.Tagged);
    }
    return value;
  }

  /**
   * A key with nothing after it has empty text, as in mgmt, where it sets a mount's flag. In a
   * variable it may be a value that someone has yet to fill in.
   */
  private static Node withBareKeys(Node.Mapping map, boolean fromVariable)
      throws InvalidGraphException {
    Map<String, Node.Entry> entries = new LinkedHashMap<>(map.entries());
    for (Node.Entry it : map.entries().values()) {
      if (it.value() instanceof Node.Null unset && unset.blank()) {
        if (fromVariable) {
          throw new InvalidGraphException(
              it.place(),
              "\""
                  + it.key()
                  + "\" has no value; give it one, \"\" for empty text, or ~ to leave it out");
        }
        entries.put(
            it.key(), new Node.Entry(it.key(), it.place(), Node.Scalar.plain("", it.place())));
      }
    }
    return new Node.Mapping(entries, map.place());
  }

  private void readShorthand(ResourceId id, Node.Entry entry, Scope scope)
      throws InvalidGraphException {
    if (Draft.isExport(id)) {
      throw new InvalidGraphException(
          entry.place(),
          "an export cannot have \"" + entry.key() + "\"; put that on the collect that takes it");
    }
    edges.readShorthand(id, entry.key(), scope.resolve(entry.value()));
  }

  private Value.Mapping meta(Node meta) throws InvalidGraphException {
    return meta instanceof Node.Null
        ? Value.Mapping.EMPTY
        : (Value.Mapping) values.of(Expect.map(meta, "meta must be a map, as in {retry: 3}"));
  }
}
