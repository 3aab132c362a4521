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
final class JsonTree {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build())
          .build();

  private final String file;
  private final JsonParser parser;
  private final Problems problems;

  private JsonTree(String file, JsonParser parser, Problems problems) {
    this.file = file;
    this.parser = parser;
    this.problems = problems;
  }

  static Node parse(String file, String text, Problems problems) throws InvalidGraphException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return new JsonTree(file, parser, problems).document();
    } catch (IOException impossibleForText) {
      throw new UncheckedIOException(impossibleForText);
    }
  }

  private Node document() throws InvalidGraphException {
    try {
      if (parser.nextToken() == null) {
        return new Node.Null(Place.of(file));
      }
      Node root = node(0);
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

  private Node node(int depth) throws IOException, InvalidGraphException {
    Place place = here();
    if (depth > Extent.DEEPEST) {
      throw Extent.tooDeep(place);
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> object(place, depth);
      case START_ARRAY -> array(place, depth);
      case VALUE_NULL -> new Node.Null(place);
      case VALUE_STRING -> new Node.Scalar(parser.getText(), false, false, place);
      default -> Node.Scalar.plain(parser.getText(), place);
    };
  }

  private Node object(Place place, int depth) throws IOException, InvalidGraphException {
    MappingBuilder map = new MappingBuilder(problems);
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Place keyPlace = here();
      parser.nextToken();
      map.put(key, keyPlace, node(depth + 1));
    }
    return map.build(place);
  }

  private Node array(Place place, int depth) throws IOException, InvalidGraphException {
    List<Node> items = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      items.add(node(depth + 1));
    }
    return new Node.Sequence(items, place);
  }

  private Place here() {
    return place(parser.currentTokenLocation());
  }

  private Place place(JsonLocation location) {
    return new Place(file, location.getLineNr(), location.getColumnNr());
  }
}
