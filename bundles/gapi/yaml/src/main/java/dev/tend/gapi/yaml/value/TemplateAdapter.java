package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.input.InputFiles;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.service.template.RenderedText;
import dev.tend.service.template.TemplateEngine;
import dev.tend.service.template.TemplateFile;
import dev.tend.service.template.TemplateValue;
import dev.tend.service.template.TemplateVariables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Shows a scope's nodes to the template service, and turns what that gives into a node. */
final class TemplateAdapter {
  private final TemplateEngine engine = new TemplateEngine();
  private final TemplateFileFinder files;
  private final Path graph;

  TemplateAdapter(InputFiles inputs, Path graph) {
    this.files = new TemplateFileFinder(inputs);
    this.graph = graph;
  }

  void resetTotals() {
    engine.resetTotals();
  }

  YamlNode render(String source, Place place, VariableScope scope) throws InvalidGraphException {
    return render(source, place, place, scope);
  }

  /** Renders a template that starts at one place, for the tag at another. */
  YamlNode render(String source, Place start, Place tag, VariableScope scope)
      throws InvalidGraphException {
    RenderedText rendered = engine.render(source, start, new ScopeVariables(scope, start, tag));
    YamlNode.Scalar scalar = toScalar(rendered.text(), true, tag);
    Problem missingPart = rendered.missingPart().orElse(null);
    return missingPart == null ? scalar : new YamlNode.IncompleteText(scalar, missingPart);
  }

  boolean isTrue(YamlNode.Scalar expression, VariableScope scope) throws InvalidGraphException {
    Place place = expression.place();
    return engine.isTrue(expression.text(), place, new ScopeVariables(scope, place, place));
  }

  YamlNode evaluate(String expression, Place place, VariableScope scope)
      throws InvalidGraphException {
    TemplateValue value =
        engine.evaluate(expression, place, new ScopeVariables(scope, place, place));
    if (value instanceof TemplateValue.None none && none.blank()) {
      return new YamlNode.IncompleteText(
          place, "this !expr has no value; give its variable one, or add | default(..., true)");
    }
    return toCheckedNode(value, place);
  }

  YamlNode evaluateAnsibleVariable(String source, Place place, VariableScope scope)
      throws InvalidGraphException {
    var variables = new ScopeVariables(scope, place, place);
    return toCheckedNode(engine.evaluateAnsibleVariable(source, place, variables), place);
  }

  private final class ScopeVariables implements TemplateVariables {
    private final VariableScope scope;
    private final Place start;
    private final Place tag;

    ScopeVariables(VariableScope scope, Place start, Place tag) {
      this.scope = scope;
      this.start = start;
      this.tag = tag;
    }

    @Override
    public @Nullable TemplateValue get(String name) throws InvalidGraphException {
      YamlNode node = scope.get(name);
      return node == null ? null : convert(node);
    }

    @Override
    public boolean followsPythonRules() {
      return scope.evaluator().followsPythonRules(tag, scope);
    }

    @Override
    public String explainUndefined(String name) {
      return scope.explainUndefined(name);
    }

    @Override
    public Optional<TemplateFile> findFile(String name, String subfolder, Place from)
        throws InvalidGraphException {
      List<Path> folders = new ArrayList<>();
      folders.add(InputFiles.resolveSibling(start, ""));
      folders.add(InputFiles.resolveSibling(tag, ""));
      Optional.ofNullable(scope.roleFolder()).ifPresent(folders::add);
      folders.add(graph.resolveSibling(""));
      return files.find(name, subfolder, from, folders);
    }
  }

  private static TemplateValue convert(YamlNode part) {
    YamlNode node;
    try {
      node = part.force();
    } catch (InvalidGraphException invalid) {
      return new TemplateValue.Faulty(invalid);
    }
    TemplateValue value = convertContent(node);
    return node.expandedSize().fromAnsible() ? new TemplateValue.FromAnsible(value) : value;
  }

  private static TemplateValue convertContent(YamlNode node) {
    if (node instanceof YamlNode.Scalar scalar) {
      return convertScalar(scalar);
    } else if (node instanceof YamlNode.Sequence list) {
      return new TemplateValue.Sequence(list.items().size(), i -> convert(list.items().get(i)));
    } else if (node instanceof YamlNode.Mapping map) {
      return new TemplateValue.Mapping(
          map.entries().keySet(),
          key -> convert(Objects.requireNonNull(map.entries().get(key)).value()));
    } else if (node instanceof YamlNode.Null unset) {
      return new TemplateValue.None(unset.blank());
    } else if (node instanceof YamlNode.IncompleteText incomplete) {
      return new TemplateValue.Incomplete(convertScalar(incomplete.text()), incomplete.problem());
    } else if (node instanceof YamlNode.Opaque opaque) {
      return new TemplateValue.Opaque(opaque.value());
    }
    return new TemplateValue.Unreadable("a template cannot read " + node.describeType());
  }

  private static TemplateValue.Scalar convertScalar(YamlNode.Scalar scalar) {
    return new TemplateValue.Scalar(scalar.toValue(), scalar.plain());
  }

  private static YamlNode toCheckedNode(TemplateValue value, Place place)
      throws InvalidGraphException {
    YamlNode node = toNode(value, place);
    node.expandedSize().check(place);
    return node instanceof YamlNode.IncompleteText ? node.movedTo(place) : node;
  }

  private static YamlNode toNode(TemplateValue value, Place place) {
    if (value instanceof TemplateValue.Scalar scalar) {
      return toScalar(scalar.text(), scalar.unquoted(), place);
    } else if (value instanceof TemplateValue.Sequence list) {
      List<YamlNode> items = new ArrayList<>(list.size());
      for (int i = 0; i < list.size(); i++) {
        items.add(toNode(list.item().apply(i), place));
      }
      return new YamlNode.Sequence(items, place);
    } else if (value instanceof TemplateValue.Mapping map) {
      Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
      for (String key : map.keys()) {
        entries.put(key, new YamlNode.Entry(key, place, toNode(map.value().apply(key), place)));
      }
      return new YamlNode.Mapping(entries, place);
    } else if (value instanceof TemplateValue.FromAnsible marked) {
      return toNode(marked.value(), place).asAnsible();
    } else if (value instanceof TemplateValue.Incomplete(var text, Problem problem)) {
      return new YamlNode.IncompleteText(toScalar(text.text(), text.unquoted(), place), problem);
    } else if (value instanceof TemplateValue.Opaque opaque) {
      return new YamlNode.Opaque(opaque.value());
    }
    return new YamlNode.Null(place, ((TemplateValue.None) value).blank());
  }

  private static YamlNode.Scalar toScalar(Value.Text text, boolean plain, Place place) {
    return new YamlNode.Scalar(text.text(), plain, text.secret(), place, text.secretParts());
  }
}
