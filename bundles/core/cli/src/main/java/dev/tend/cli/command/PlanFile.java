package dev.tend.cli.command;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** A saved plan on disk: the engine's tree of values, as JSON. */
public final class PlanFile {
  private static final int LARGEST = 256 << 20;
  private static final String LIMIT = "256 MiB, the limit for a saved plan";
  private static final String VERSION = "tend_plan";

  private PlanFile() {}

  public static boolean isNamed(String name) {
    return name.endsWith(".plan");
  }

  static void write(Value.Mapping plan, Path file) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try (JsonGenerator json = new JsonFactory().createGenerator(text)) {
      Separators spacing =
          Separators.createDefaultInstance().withObjectFieldValueSpacing(Separators.Spacing.AFTER);
      json.setPrettyPrinter(
          new DefaultPrettyPrinter(spacing)
              .withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
      json.writeStartObject();
      for (Value.Entry entry : plan.entries()) {
        json.writeFieldName(entry.key());
        if (entry.key().equals(VERSION)) {
          json.writeNumber(entry.value().toString());
        } else {
          write(entry.value(), json);
        }
      }
      json.writeEndObject();
      json.writeRaw('\n');
    }
    if (text.size() > LARGEST) {
      throw new Failure("the plan is larger than " + LIMIT + "; give large files a source");
    }
    OwnerOnlyFile.replace(file, new ByteArrayInputStream(text.toByteArray()));
  }

  private static void write(Value value, JsonGenerator json) throws IOException {
    if (value instanceof Value.Mapping map) {
      json.writeStartObject();
      for (Value.Entry entry : map.entries()) {
        json.writeFieldName(entry.key());
        write(entry.value(), json);
      }
      json.writeEndObject();
    } else if (value instanceof Value.Sequence list) {
      json.writeStartArray();
      for (Value item : list.items()) {
        write(item, json);
      }
      json.writeEndArray();
    } else {
      json.writeString(value.toString());
    }
  }

  static Value.Mapping read(Path file) throws Failure {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      if (!found.isRegularFile()) {
        throw new Failure(file + " is not a regular file, so it is not a plan");
      }
      if (found.size() > LARGEST) {
        throw new Failure(file + " is larger than " + LIMIT);
      }
      return parse(file);
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      throw new Failure(
          file
              + (at == null ? "" : ":" + at.getLineNr() + ":" + at.getColumnNr())
              + ": the plan is damaged or cut short; make it again with tend plan --out");
    } catch (IOException e) {
      throw OwnerOnlyFile.explained("cannot read " + file, e);
    }
  }

  private static Value.Mapping parse(Path file) throws IOException {
    JsonFactory factory =
        new JsonFactoryBuilder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder().maxStringLength(LARGEST).build())
            .build();
    try (JsonParser json = factory.createParser(Files.newInputStream(file))) {
      if (json.nextToken() != JsonToken.START_OBJECT) {
        throw new Failure(file + " is not a plan; make one with tend plan --out");
      }
      Value.Mapping plan = object(json);
      if (json.nextToken() != null) {
        throw new JsonParseException(json, "text after the plan");
      }
      return plan;
    }
  }

  private static Value.Mapping object(JsonParser json) throws IOException {
    List<Value.Entry> entries = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_OBJECT) {
      String key = json.currentName();
      json.nextToken();
      entries.add(new Value.Entry(key, Place.NOWHERE, value(json)));
    }
    return new Value.Mapping(entries, Place.NOWHERE);
  }

  private static Value value(JsonParser json) throws IOException {
    if (json.hasToken(JsonToken.START_OBJECT)) {
      return object(json);
    }
    if (!json.hasToken(JsonToken.START_ARRAY)) {
      return Value.of(json.getText());
    }
    List<Value> items = new ArrayList<>();
    while (json.nextToken() != JsonToken.END_ARRAY) {
      items.add(value(json));
    }
    return Value.of(items);
  }
}
