package dev.tend.control.command;

import dev.tend.api.Failure;
import dev.tend.api.world.World;
import dev.tend.control.output.PlainText;
import dev.tend.engine.inner.WorldAdmin;
import dev.tend.kit.json.JsonWriter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** One {@code get}, {@code set}, {@code rm} or {@code ls}. */
public final class WorldRequest {
  private static final String HOST = "--host";
  private static final String IF = "--if";
  private static final String IF_MISSING = "--if-missing";
  private static final String JSON = "--json";

  private final WorldVerb verb;
  private final List<String> words = new ArrayList<>();
  private final Map<String, String> flags = new HashMap<>();

  /** After {@code --}, no word is a flag. */
  public WorldRequest(String verb, List<String> arguments) throws Failure {
    this.verb = WorldVerb.named(verb);
    Deque<String> rest = new ArrayDeque<>(arguments);
    for (String word = rest.poll(); word != null && !word.equals("--"); word = rest.poll()) {
      if (word.startsWith("--")) {
        readFlag(word, rest);
      } else {
        words.add(word);
      }
    }
    words.addAll(rest);
    if (words.size() < this.verb.minArguments || words.size() > this.verb.maxArguments) {
      boolean few = words.size() < this.verb.minArguments;
      throw this.verb.usageError(few ? "an argument is missing" : "there are too many arguments");
    } else if (flags.containsKey(IF) && flags.containsKey(IF_MISSING)) {
      throw this.verb.usageError(IF + " and " + IF_MISSING + " exclude each other");
    }
  }

  private void readFlag(String word, Deque<String> rest) throws Failure {
    String[] parts = word.split("=", 2);
    boolean hasValue = parts[0].equals(HOST) || parts[0].equals(IF);
    if (!verb.takes(hasValue ? parts[0] : word)) {
      throw verb.usageError(word + " is not expected");
    }
    String value = !hasValue ? "" : parts.length > 1 ? parts[1] : rest.poll();
    if (value == null) {
      throw verb.usageError(word + " needs a value");
    }
    flags.put(parts[0], value);
  }

  public boolean writes() {
    return verb == WorldVerb.SET || verb == WorldVerb.RM;
  }

  /** Gives what to print. A single value comes exactly as it is stored. */
  public String perform(WorldAdmin admin) throws Failure, InterruptedException {
    return switch (verb) {
      case GET -> get(words.getFirst(), admin.world());
      case SET -> write(words.getFirst(), Optional.of(words.get(1)), admin.world());
      case RM -> write(words.getFirst(), Optional.empty(), admin.world());
      case LS -> list(words.isEmpty() ? "" : words.getFirst(), admin);
    };
  }

  private String get(String key, World world) throws Failure {
    SortedMap<String, String> entries = world.entries(key);
    String host = flags.get(HOST);
    Optional<String> value = host == null ? world.get(key) : Optional.ofNullable(entries.get(host));
    if (value.isEmpty() && host != null) {
      throw new Failure("the host \"" + host + "\" has no entry under the key \"" + key + "\"");
    } else if (value.isEmpty() && entries.isEmpty()) {
      throw new Failure("the World has no key \"" + key + "\"");
    }
    KeyValues values = new KeyValues(key, world.get(key), entries);
    return flags.containsKey(JSON)
        ? JsonWriter.toText(values.object()) + "\n"
        : value.orElseGet(values::lines);
  }

  private String write(String key, Optional<String> value, World world)
      throws Failure, InterruptedException {
    Optional<String> expected = Optional.ofNullable(flags.get(IF));
    if (expected.isEmpty() && !flags.containsKey(IF_MISSING)) {
      world.set(key, value);
    } else if (!world.compareAndSet(key, expected, value)) {
      String why = expected.isEmpty() ? "exists" : "does not have the expected value";
      throw new Failure("the key \"" + key + "\" " + why + ", so it is left as it is");
    }
    return flags.containsKey(JSON)
        ? JsonWriter.toText(new KeyValues(key, value, world.entries(key)).object()) + "\n"
        : "";
  }

  private String list(String prefix, WorldAdmin admin) throws Failure, InterruptedException {
    SortedMap<String, String> strings = admin.world().strings();
    SortedMap<String, SortedMap<String, String>> entries = admin.entries();
    TreeSet<String> keys = new TreeSet<>(strings.keySet());
    keys.addAll(entries.keySet());
    List<KeyValues> all =
        keys.stream()
            .filter(key -> key.startsWith(prefix))
            .map(key ->
                new KeyValues(
                    key,
                    Optional.ofNullable(strings.get(key)),
                    entries.getOrDefault(key, new TreeMap<>())))
            .toList();
    return flags.containsKey(JSON)
        ? JsonWriter.toText(Map.of("keys", all.stream().map(KeyValues::object).toList())) + "\n"
        : all.stream().map(KeyValues::lines).collect(Collectors.joining());
  }

  /** What the World holds under one key: the shared string, and each host's entry. */
  private record KeyValues(String key, Optional<String> value, SortedMap<String, String> entries) {
    Map<String, Object> object() {
      return Map.of("key", key, "value", value, "entries", entries);
    }

    String lines() {
      StringBuilder lines = new StringBuilder();
      value.ifPresent(text -> lines.append(PlainText.escape(key + " = " + text)).append('\n'));
      entries.forEach((host, text) ->
          lines.append(PlainText.escape(key + " [" + host + "] = " + text)).append('\n'));
      return lines.toString();
    }
  }
}
