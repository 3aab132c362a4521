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
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A saved plan on disk: the engine's tree of values, as JSON. */
final class PlanFile {
  private static final int MAX_BYTES = 256 << 20;
  private static final int MAX_DEPTH = 1000;
  private static final String LIMIT = "256 MiB, the limit for a saved plan";

  /** The one key whose value is written as a number. */
  private static final String VERSION = "tend_plan";

  /** The paths of {@code --identity}, with which {@code apply} decrypts the secrets again. */
  private static final String IDENTITIES = "identities";

  private PlanFile() {}

  static Value.Mapping withIdentities(Value.Mapping plan, List<Path> identities) {
    // A shell's pipe is gone by the time that the plan is applied.
    List<Path> lasting =
        identities.stream().filter(Files::isRegularFile).map(Path::toAbsolutePath).toList();
    List<Value.Entry> entries = new ArrayList<>(plan.entries());
    if (!lasting.isEmpty()) {
      entries.add(new Value.Entry(IDENTITIES, Place.NOWHERE, Value.of(lasting)));
    }
    return new Value.Mapping(entries, plan.place());
  }

  static List<Path> identitiesIn(Path file) throws Failure {
    try {
      return read(file).get(IDENTITIES).orElse(null) instanceof Value.Sequence paths
          ? paths.items().stream().map(path -> Path.of(path.toString())).toList()
          : List.of();
    } catch (InvalidPathException _) {
      throw new Failure(file + " is damaged; make it again with tend plan --out");
    }
  }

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
