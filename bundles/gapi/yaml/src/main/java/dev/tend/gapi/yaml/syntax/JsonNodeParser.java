package dev.tend.gapi.yaml.syntax;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** Builds the tree of a JSON file. Comments and trailing commas are let pass. */
final class JsonNodeParser {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final String file;
  private final JsonParser parser;
  private final ProblemCollector problems;

  private JsonNodeParser(String file, JsonParser parser, ProblemCollector problems) {
    this.file = file;
    this.parser = parser;
    this.problems = problems;
  }

  static YamlNode parse(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return new JsonNodeParser(file, parser, problems).document();
    } catch (IOException impossibleForText) {
      throw new UncheckedIOException(impossibleForText);
    }
  }

  private YamlNode document() throws InvalidGraphException {
    try {
      if (parser.nextToken() == null) {
        return new YamlNode.Null(Place.of(file));
      }
      YamlNode root = node(0);
      if (parser.nextToken() != null) {
        throw new InvalidGraphException(
            here(), "a second JSON value starts here; a file holds only one");
      }
      root.extent().check(root.place());
      return root;
    } catch (IOException broken) {
      // The library's message quotes the text, which may be a secret.
      throw new InvalidGraphException(place(parser.currentLocation()), explain(broken));
    }
  }

  private static String explain(IOException broken) {
    String message = String.valueOf(broken.getMessage());
    if (broken instanceof JsonEOFException || message.contains("end-of-input")) {
      return "the JSON ends too early; close every string, list and object";
    } else if (message.contains("was expecting comma")) {
      return "invalid JSON: a comma or a closing bracket is missing here";
    } else if (message.contains("escape")) {
      return "invalid JSON: in a string, write a backslash as \\\\ and a line break as \\n";
    }
    return "invalid JSON; check the commas, colons and brackets here, and put text in double quotes";
  }

  private YamlNode node(int depth) throws IOException, InvalidGraphException {
    Place place = here();
    if (depth > ExpandedSize.MAX_DEPTH) {
      throw ExpandedSize.tooDeep(place);
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(place, depth);
      case START_ARRAY -> array(place, depth);
      case VALUE_NULL -> new YamlNode.Null(place);
      case VALUE_STRING -> new YamlNode.Scalar(parser.getText(), false, false, place);
      default -> YamlNode.Scalar.plain(parser.getText(), place);
    };
  }

  private YamlNode object(Place place, int depth) throws IOException, InvalidGraphException {
    MappingBuilder map = new MappingBuilder(problems);
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Place keyPlace = here();
      parser.nextToken();
      map.put(key, keyPlace, node(depth + 1));
    }
    return map.build(place);
  }

  private YamlNode array(Place place, int depth) throws IOException, InvalidGraphException {
    List<YamlNode> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(node(depth + 1));
    }
    return new YamlNode.Sequence(items, place);
  }

  private Place here() {
    return place(parser.currentTokenLocation());
  }

  private Place place(JsonLocation location) {
    return new Place(file, location.getLineNr(), location.getColumnNr());
  }
}
