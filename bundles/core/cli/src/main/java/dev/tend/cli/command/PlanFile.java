package dev.tend.cli.command;

import dev.tend.api.Failure;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import dev.tend.kit.json.JsonReader;
import dev.tend.kit.json.JsonWriter;
import dev.tend.kit.json.MalformedJsonException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.Map;

/** A saved plan on disk: the engine's tree of values, as JSON. */
final class PlanFile {
  private static final int MAX_BYTES = 256 << 20;
  private static final int MAX_DEPTH = 1000;
  private static final String LIMIT = "256 MiB, the limit for a saved plan";

  /** The one key whose value is written as a number. */
  private static final String VERSION = "tend_plan";

  private PlanFile() {}

  static void write(Value.Mapping plan, Path file) throws Failure {
    Map<String, Object> members = new LinkedHashMap<>();
    plan.entries().forEach(entry -> members.put(entry.key(), entry.value()));
    members.computeIfPresent(VERSION, (_, version) -> Integer.valueOf(version.toString()));
    byte[] json = JsonWriter.toIndentedBytes(members);
    if (json.length > MAX_BYTES) {
      throw new Failure("the plan is larger than " + LIMIT + "; give large files a source");
    }
    OwnerOnlyFile.write(file, new ByteArrayInputStream(json), StandardCopyOption.ATOMIC_MOVE);
  }

  static Value.Mapping read(Path file) throws Failure {
    try {
      BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
      if (!found.isRegularFile()) {
        throw new Failure(file + " is not a regular file, so it is not a plan");
      }
      if (found.size() > MAX_BYTES) {
        throw new Failure(file + " is larger than " + LIMIT);
      }
      if (JsonReader.readValue(Files.readAllBytes(file), MAX_DEPTH, Place.NOWHERE)
          instanceof Value.Mapping plan) {
        return plan;
      }
    } catch (MalformedJsonException e) {
      if (e.reason() != MalformedJsonException.Reason.EMPTY) {
        throw new Failure(
            "%s:%d:%d: the plan is damaged or cut short; make it again with tend plan --out"
                .formatted(file, e.place().line(), e.place().column()));
      }
    } catch (IOException e) {
      throw e instanceof Failure failure
          ? failure
          : new Failure("cannot read " + file + ": " + Failure.reasonOf(e));
    }
    throw new Failure(file + " is not a plan; make one with tend plan --out");
  }
}
