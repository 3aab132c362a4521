package dev.tend.worldlink;

import dev.tend.api.Bytes;
import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.engine.world.ExportedResource;
import java.util.LinkedHashMap;
import java.util.Map;

/** An export in its stored form, which is decoded only if it is collected. */
record StoredExport(ExportedResource.Source source, Bytes json) implements ExportedResource {
  /** The value of a version that withdraws an export, whose older version may still be stored. */
  static final Bytes WITHDRAWN = Bytes.utf8("null");

  static Bytes encode(Declaration export) {
    Map<String, Value> object = new LinkedHashMap<>();
    object.put("fields", export.fields());
    object.put("meta", export.meta());
    return WorldJson.encode(object);
  }

  @Override
  public Declaration read() throws Failure {
    Place place = Place.of("the exports of " + source.host());
    Value.Mapping object = WorldJson.decodeMap(json, place);
    if (object.get("fields").orElse(null) instanceof Value.Mapping fields
        && object.get("meta").orElse(Value.Mapping.EMPTY) instanceof Value.Mapping meta) {
      return new Declaration(source.id(), fields, meta, place);
    }
    throw new Failure("it has no fields");
  }
}
