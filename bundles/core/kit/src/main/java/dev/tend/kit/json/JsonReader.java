package dev.tend.kit.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.kit.json.JsonTreeBuilder.Member;
import dev.tend.kit.json.JsonTreeBuilder.ScalarType;
import dev.tend.kit.json.MalformedJsonException.Reason;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Reads one JSON value. Bytes may be UTF-8, UTF-16 or UTF-32, with or without a byte order mark.
 * For an object with typed members, see {@link JsonObject#parse}.
 */
public final class JsonReader {
  private static final JsonFactory STRICT =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxStringLength(Integer.MAX_VALUE)
                  .maxNestingDepth(Integer.MAX_VALUE)
                  .build())
          .build();
  private static final JsonFactory LENIENT =
      STRICT
          .rebuild()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  private final JsonParser parser;
  private final String file;

  private JsonReader(JsonParser parser, String file) {
    this.parser = parser;
    this.file = file;
  }

  /**
   * Reads a value of a graph. Numbers and booleans become text, as written. A null and a repeated
   * key are refused, since a {@link Value} has neither.
   *
   * @param maxDepth how many arrays and objects may lie inside each other
   * @param place the place that every part of the value gets
   */
  public static Value readValue(byte[] json, int maxDepth, Place place)
      throws MalformedJsonException {
    return read(json, maxDepth, new ValueBuilder(place));
  }

  /**
   * Reads a file that a person wrote, which may have comments and trailing commas.
   *
   * @param file the name for the places that the builder is given
   * @param maxDepth how many arrays and objects may lie inside each other
   */
  public static <T> T readLenient(
      String file, String text, int maxDepth, JsonTreeBuilder<T> builder)
      throws MalformedJsonException {
    try (JsonParser parser = LENIENT.createParser(text)) {
      return new JsonReader(parser, file).document(maxDepth, builder);
    } catch (IOException _) {
      throw new MalformedJsonException(Reason.NOT_UNICODE, Place.of(file));
    }
  }

  static <T> T read(byte[] json, int maxDepth, JsonTreeBuilder<T> builder)
      throws MalformedJsonException {
    try (JsonParser parser = STRICT.createParser(json)) {
      return new JsonReader(parser, "").document(maxDepth, builder);
    } catch (IOException _) {
      throw new MalformedJsonException(Reason.NOT_UNICODE, Place.NOWHERE);
    }
  }

  private <T> T document(int maxDepth, JsonTreeBuilder<T> builder)
      throws IOException, MalformedJsonException {
    try {
      if (parser.nextToken() == null) {
        throw new MalformedJsonException(Reason.EMPTY, Place.of(file));
      }
      T root = value(maxDepth, builder);
      if (parser.nextToken() != null) {
        throw new MalformedJsonException(Reason.TRAILING_VALUE, tokenPlace());
      }
      return root;
    } catch (JsonProcessingException broken) {
      JsonLocation at = broken.getLocation();
      throw new MalformedJsonException(
          reasonFor(broken), placeOf(at == null ? parser.currentLocation() : at));
    }
  }

  private <T> T value(int depthLeft, JsonTreeBuilder<T> builder)
      throws IOException, MalformedJsonException {
    Place place = tokenPlace();
    JsonToken token = parser.currentToken();
    if (token.isScalarValue()) {
      return builder.scalar(typeOf(token), parser.getText(), place);
    } else if (depthLeft == 0) {
      throw new MalformedJsonException(Reason.TOO_DEEP, place);
    } else if (token == JsonToken.START_ARRAY) {
      List<T> items = new ArrayList<>();
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        items.add(value(depthLeft - 1, builder));
      }
      return builder.array(items, place);
    }
    List<Member<T>> members = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_OBJECT) {
      String key = parser.currentName();
      Place keyPlace = tokenPlace();
      parser.nextToken();
      members.add(new Member<>(key, keyPlace, value(depthLeft - 1, builder)));
    }
    return builder.object(members, place);
  }

  private static ScalarType typeOf(JsonToken token) {
    return switch (token) {
      case VALUE_STRING -> ScalarType.STRING;
      case VALUE_TRUE, VALUE_FALSE -> ScalarType.BOOLEAN;
      case VALUE_NULL -> ScalarType.NULL;
      default -> ScalarType.NUMBER;
    };
  }

  /** Jackson tells most syntax errors apart only by their messages. */
  private static Reason reasonFor(JsonProcessingException broken) {
    String message = String.valueOf(broken.getOriginalMessage());
    if (broken instanceof StreamConstraintsException) {
      return Reason.HUGE_TOKEN;
    } else if (message.contains("end-of-input")) {
      return Reason.TRUNCATED;
    } else if (message.contains("was expecting comma")) {
      return Reason.MISSING_COMMA;
    }
    return message.contains("escape") ? Reason.BAD_ESCAPE : Reason.OTHER_SYNTAX;
  }

  private Place tokenPlace() {
    return placeOf(parser.currentTokenLocation());
  }

  private Place placeOf(JsonLocation location) {
    return new Place(file, location.getLineNr(), location.getColumnNr());
  }

  private record ValueBuilder(Place origin) implements JsonTreeBuilder<Value> {
    @Override
    public Value scalar(ScalarType type, String text, Place place) throws MalformedJsonException {
      if (type == ScalarType.NULL) {
        throw new MalformedJsonException(Reason.NULL_VALUE, place);
      }
      return new Value.Text(text, false, origin);
    }

    @Override
    public Value array(List<Value> items, Place place) {
      return new Value.Sequence(items, origin);
    }

    @Override
    public Value object(List<Member<Value>> members, Place place) throws MalformedJsonException {
      Set<String> keys = new HashSet<>();
      List<Value.Entry> entries = new ArrayList<>(members.size());
      for (Member<Value> member : members) {
        if (!keys.add(member.key())) {
          throw new MalformedJsonException(Reason.DUPLICATE_KEY, member.place());
        }
        entries.add(new Value.Entry(member.key(), origin, member.value()));
      }
      return new Value.Mapping(entries, origin);
    }
  }
}
