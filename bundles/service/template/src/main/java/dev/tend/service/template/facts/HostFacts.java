package dev.tend.service.template.facts;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Value;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What a graph may know of a host: {@code os}, {@code kernel}, {@code architecture}, {@code
 * processors}, {@code memory}, {@code memory_mb} and {@code addresses}. The host's name is not
 * among them, because a GAPI gets that from its context.
 */
public final class HostFacts {
  private static final String MAP = "{";
  private static final String LIST = "[";
  private static final String END = "";
  private static final String TEXT = "=";
  private static final int MAX_DEPTH = 8;

  private HostFacts() {}

  /** Asks the kernel and {@code os-release} afresh. It sends nothing and resolves no name. */
  public static Value.Mapping ofThisHost() {
    return Value.Mapping.of(new LocalFacts(Path.of("/")).gather());
  }

  /** This host's facts as {@link dev.tend.api.travel.Portable#facts} gives them. */
  public static List<String> encodeThisHost() {
    List<String> words = new ArrayList<>();
    encode(ofThisHost(), words);
    return words;
  }

  private static void encode(Value fact, List<String> words) {
    if (fact instanceof Value.Mapping map) {
      words.add(MAP);
      for (Value.Entry entry : map.entries()) {
        words.add(entry.key());
        encode(entry.value(), words);
      }
      words.add(END);
    } else if (fact instanceof Value.Sequence list) {
      words.add(LIST);
      list.items().forEach(item -> encode(item, words));
      words.add(END);
    } else {
      words.add(TEXT + fact);
    }
  }

  /**
   * Reads what {@link #encodeThisHost} gave on another host. A fact may become part of a path here,
   * and must not lead out of the graph's folders, so each ".." in one becomes "_".
   */
  public static Value.Mapping decode(List<String> words) throws InvalidGraphException {
    if (decode(new ArrayDeque<>(words), MAX_DEPTH) instanceof Map<?, ?> facts) {
      return Value.Mapping.of(facts);
    }
    throw malformed();
  }

  private static Object decode(Deque<String> words, int depthLeft) throws InvalidGraphException {
    String word = words.poll();
    if (word == null || depthLeft == 0) {
      throw malformed();
    } else if (word.startsWith(TEXT)) {
      return word.substring(1).replace("..", "_");
    }
    Map<String, Object> entries = new LinkedHashMap<>();
    List<Object> items = new ArrayList<>();
    while (!words.isEmpty() && !words.element().equals(END)) {
      if (word.equals(MAP)) {
        entries.put(words.remove(), decode(words, depthLeft - 1));
      } else {
        items.add(decode(words, depthLeft - 1));
      }
    }
    words.poll();
    return word.equals(MAP) ? entries : items;
  }

  private static InvalidGraphException malformed() {
    return new InvalidGraphException(Place.NOWHERE, "the host's facts make no sense");
  }
}
