package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.service.template.RenderedText;
import dev.tend.service.template.TemplateEngine;
import dev.tend.service.template.TemplateValue;
import dev.tend.service.template.TemplateVariables;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Shows a scope's nodes to the template service, and turns what that renders into a node. */
final class TemplateAdapter {
  private final TemplateEngine engine = new TemplateEngine();

  YamlNode render(String source, Place place, VariableScope scope) throws InvalidGraphException {
    RenderedText rendered = engine.render(source, place, new ScopeVariables(scope));
    Value.Text text = rendered.text();
    var scalar = new YamlNode.Scalar(text.text(), true, text.secret(), place, text.secretParts());
    Problem missingPart = rendered.missingPart().orElse(null);
    return missingPart == null ? scalar : new YamlNode.IncompleteText(scalar, missingPart);
  }

  boolean isTrue(YamlNode.Scalar expression, VariableScope scope) throws InvalidGraphException {
    return engine.isTrue(expression.text(), expression.place(), new ScopeVariables(scope));
  }

  private record ScopeVariables(VariableScope scope) implements TemplateVariables {
    @Override
    public @Nullable TemplateValue get(String name) throws InvalidGraphException {
      YamlNode node = scope.get(name);
      return node == null ? null : convert(node);
    }

    @Override
    public String explainUndefined(String name) {
      return scope.explainUndefined(name);
    }
  }

  private static TemplateValue convert(YamlNode node) {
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
    }
    return new TemplateValue.Unreadable(
        "a template cannot read " + node.describeType() + "; let it fill a whole field, with !var");
  }

  private static TemplateValue.Scalar convertScalar(YamlNode.Scalar scalar) {
    return new TemplateValue.Scalar(scalar.toValue(), scalar.plain());
  }
}
