package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Catches Ansible's habit of writing a template with no tag, which would pass its braces on as
 * text. Braces around anything but a known name are left alone, since they may be another
 * program's.
 */
public final class UntaggedTemplates {
  private static final Pattern EXPRESSION = Pattern.compile("\\{\\{-?\\s*([A-Za-z_]\\w*)");

  private UntaggedTemplates() {}

  /** Looks at a value as it is written. What a tag gives is data, and is not looked at. */
  public static void refuse(YamlNode written, VariableScope scope) throws InvalidGraphException {
    if (written instanceof YamlNode.Sequence list) {
      for (YamlNode item : list.items()) {
        refuse(item, scope);
      }
    } else if (written instanceof YamlNode.Mapping map) {
      for (YamlNode.Entry entry : map.entries().values()) {
        refuse(entry.value(), scope);
      }
    } else if (written instanceof YamlNode.Scalar scalar && scalar.text().contains("{{")) {
      Set<String> names = scope.names();
      for (Matcher found = EXPRESSION.matcher(scalar.text()); found.find(); ) {
        if (names.contains(found.group(1))) {
          throw new InvalidGraphException(
              scalar.place(),
              "this text names \"%s\" in {{ }}, but has no tag; put !text before it, and to keep the braces, {%% raw %%} around them"
                  .formatted(found.group(1)));
        }
      }
    }
  }
}
