package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.kit.json.JsonReader;
import dev.tend.kit.json.JsonTreeBuilder;
import dev.tend.kit.json.MalformedJsonException;
import java.util.List;

/** Builds the nodes of a JSON file, which may have comments and trailing commas. */
record JsonNodeParser(ProblemCollector problems) implements JsonTreeBuilder<YamlNode> {
  static YamlNode parse(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    try {
      YamlNode root =
          JsonReader.readLenient(file, text, ExpandedSize.MAX_DEPTH, new JsonNodeParser(problems));
      root.expandedSize().check(root.place());
      return root;
    } catch (MalformedJsonException malformed) {
      if (malformed.reason() == MalformedJsonException.Reason.EMPTY) {
        return new YamlNode.Null(Place.of(file));
      }
      throw new InvalidGraphException(malformed.place(), explain(malformed.reason()));
    }
  }

  private static String explain(MalformedJsonException.Reason reason) {
    return switch (reason) {
      case TOO_DEEP -> ExpandedSize.TOO_DEEP;
      case TRAILING_VALUE -> "a second JSON value starts here; a file holds only one";
      case TRUNCATED -> "the JSON ends too early; close every string, list and object";
      case MISSING_COMMA -> "invalid JSON: a comma or a closing bracket is missing here";
      case BAD_ESCAPE ->
          "invalid JSON: in a string, write a backslash as \\\\ and a line break as \\n";
      default ->
          "invalid JSON; check the commas, colons and brackets here, and put text in double quotes";
    };
  }

  @Override
  public YamlNode scalar(ScalarType type, String text, Place place) {
    return type == ScalarType.NULL
        ? new YamlNode.Null(place)
        : new YamlNode.Scalar(text, type != ScalarType.STRING, place);
  }

  @Override
  public YamlNode array(List<YamlNode> items, Place place) {
    return new YamlNode.Sequence(items, place);
  }

  @Override
  public YamlNode object(List<Member<YamlNode>> members, Place place) {
    MappingBuilder map = new MappingBuilder(problems);
    for (Member<YamlNode> member : members) {
      map.put(member.key(), member.place(), member.value());
    }
    return map.build(place);
  }
}
