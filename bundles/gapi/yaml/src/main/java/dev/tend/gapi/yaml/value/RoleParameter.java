package dev.tend.gapi.yaml.value;

import dev.tend.api.gapi.Keyring;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Spelling;
import dev.tend.api.graph.Value;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a role's {@code params}.
 *
 * @param type null if any value will do
 * @param fallback the default, not yet evaluated; null if every use must give a value
 * @param choices not yet evaluated; null if any value of the type will do
 */
public record RoleParameter(
    String name,
    Place place,
    @Nullable String type,
    @Nullable YamlNode fallback,
    @Nullable YamlNode choices) {
  private static final List<String> KEYS = List.of("type", "default", "choices", "doc");
  private static final List<String> TYPES = List.of("string", "int", "bool", "list", "map");
  private static final Pattern WHOLE_NUMBER =
      Pattern.compile("[-+]?([0-9][0-9_]*|0x[0-9a-fA-F][0-9a-fA-F_]*)");
  private static final int LONGEST_QUOTE = 60;

  /** A parameter that takes any value, and has no default. */
  static RoleParameter untyped(String name, Place place) {
    return new RoleParameter(name, place, null, null, null);
  }

  public static RoleParameter read(YamlNode.Entry entry, ProblemCollector problems)
      throws InvalidGraphException {
    String name = entry.key();
    if (VariableTable.RESERVED.contains(name)) {
      throw new InvalidGraphException(
          entry.place(),
          "the name \"" + name + "\" is reserved; call the parameter something else");
    } else if (entry.value() instanceof YamlNode.Null) {
      return untyped(name, entry.place());
    }
    YamlNode.Mapping keys =
        ExpectNode.map(entry.value(), "a parameter must be a map, as in {type: int, default: 80}");
    problems.addUnknownKeys(keys, "a parameter", KEYS, List.of());
    YamlNode.Entry fallback = keys.entries().get("default");
    return new RoleParameter(
        name,
        entry.place(),
        typeOf(keys.get("type")),
        fallback == null ? null : fallback.value(),
        keys.get("choices"));
  }

  private static @Nullable String typeOf(@Nullable YamlNode written) throws InvalidGraphException {
    if (written == null) {
      return null;
    }
    String type = ExpectNode.text(written, "a parameter's type");
    if (!TYPES.contains(type)) {
      throw new InvalidGraphException(
          written.place(), "there is no type \"" + type + "\"" + Spelling.hint(type, TYPES));
    }
    return type;
  }

  /** The error for a use that gives no value. */
  InvalidGraphException missingAt(Place use) {
    return new InvalidGraphException(
        use, describe() + " has no default; add \"with: {" + name + ": VALUE}\"");
  }

  /** Checks an evaluated value, and returns it as the role is to see it. */
  YamlNode accept(YamlNode value, VariableScope scope) throws InvalidGraphException {
    if (value instanceof YamlNode.Null unset && unset.blank()) {
      String cure = "give it a value: [] is an empty list, \"\" is empty text, and ~ is none";
      throw new InvalidGraphException(value.place(), describe() + " is blank; " + cure);
    } else if (value instanceof YamlNode.IncompleteText incomplete) {
      throw new InvalidGraphException(
          value.place(), describe() + " is blank: " + incomplete.problem().message());
    } else if (value instanceof YamlNode.Null || isUnknownYet(value)) {
      return value;
    }
    YamlNode typed = type == null ? value : asType(type, value);
    if (choices != null) {
      requireChoice(
          scope.resolve(typed), ExpectNode.list(scope.resolve(choices), "choices must be a list"));
    }
    return typed;
  }

  /** An output is known only when the graph runs, and an encrypted secret only with its key. */
  private static boolean isUnknownYet(YamlNode value) {
    return (value instanceof YamlNode.Opaque it && it.value() instanceof Value.Reference)
        || (value instanceof YamlNode.Scalar text
            && text.secret()
            && text.text().contains(Keyring.STAND_IN));
  }

  private YamlNode asType(String wanted, YamlNode value) throws InvalidGraphException {
    if (value instanceof YamlNode.Scalar scalar) {
      if (wanted.equals("string")) {
        return withPlain(scalar, false);
      } else if ((wanted.equals("int") && WHOLE_NUMBER.matcher(scalar.text()).matches())
          || (wanted.equals("bool") && scalar.asFlag() != null)) {
        return scalar.secret() ? scalar : withPlain(scalar, true);
      }
    } else if (wanted.equals(
        value instanceof YamlNode.Sequence
            ? "list"
            : value instanceof YamlNode.Mapping ? "map" : "string")) {
      return value;
    }
    String expected =
        switch (wanted) {
          case "string" -> "text";
          case "int" -> "a whole number";
          case "bool" -> "true or false";
          default -> "a " + wanted;
        };
    throw new InvalidGraphException(
        value.place(), describe() + " must be " + expected + ", not " + quote(value));
  }

  /**
   * An expression takes plain text for what it spells, such as a number, and other text for text.
   */
  private static YamlNode withPlain(YamlNode.Scalar it, boolean plain) {
    return it.plain() == plain
        ? it
        : new YamlNode.Scalar(
            it.text(), plain, it.secret(), it.place(), it.secretParts(), it.fromAnsible());
  }

  /** The choices of a list are those of each item. */
  private void requireChoice(YamlNode value, List<YamlNode> allowed) throws InvalidGraphException {
    for (YamlNode item : ExpectNode.oneOrMore(value)) {
      if (allowed.stream().noneMatch(choice -> isSame(item, choice))) {
        String all = allowed.stream().map(RoleParameter::quote).collect(Collectors.joining(", "));
        throw new InvalidGraphException(
            value.place(), describe() + " cannot be " + quote(item) + "; the choices are " + all);
      }
    }
  }

  private boolean isSame(YamlNode value, YamlNode choice) {
    return value instanceof YamlNode.Scalar one
        && choice instanceof YamlNode.Scalar other
        && ("bool".equals(type)
            ? Objects.equals(one.asFlag(), other.asFlag())
            : one.text().equals(other.text()));
  }

  private String describe() {
    return "the parameter \"" + name + "\" (" + place + ")";
  }

  private static String quote(YamlNode value) {
    if (!(value instanceof YamlNode.Scalar scalar)) {
      return value.describeType();
    } else if (scalar.secret()) {
      return "a secret";
    }
    String text = scalar.text().replace("\n", "\\n");
    return '"'
        + (text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text)
        + '"';
  }
}
