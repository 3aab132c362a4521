package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One host's facts as a list of words, for another machine to read a graph with. */
public final class ForeignFacts {
  private static final String MAP = "{";
  private static final String LIST = "[";
  private static final String END = "";
  private static final String TEXT = "=";
  private static final int DEEPEST = 8;

  private ForeignFacts() {}

  public static List<String> ofThisHost() {
    List<String> words = new ArrayList<>();
    write(new LocalFacts(Path.of("/")).gather(), words);
    return words;
  }

  private static void write(Object fact, List<String> words) {
    if (fact instanceof Map<?, ?> map) {
      words.add(MAP);
      map.forEach((name, value) -> {
        words.add(name.toString());
        write(value, words);
      });
      words.add(END);
    } else if (fact instanceof List<?> list) {
      words.add(LIST);
      list.forEach(item -> write(item, words));
      words.add(END);
    } else {
      words.add(TEXT + fact);
    }
  }

  public static YamlNode.Mapping read(List<String> words) throws InvalidGraphException {
    if (read(new ArrayDeque<>(words), DEEPEST) instanceof YamlNode.Mapping facts) {
      return facts;
    }
    throw senseless();
  }

  private static YamlNode read(Deque<String> words, int depth) throws InvalidGraphException {
    String word = words.poll();
    if (word == null || depth == 0) {
      throw senseless();
    } else if (word.startsWith(TEXT)) {
      // A fact may become part of a path here, and must not lead it out of the graph's folders.
      return YamlNode.Scalar.plain(word.substring(1).replace("..", "_"), Place.NOWHERE);
    }
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    List<YamlNode> items = new ArrayList<>();
    while (!words.isEmpty() && !words.element().equals(END)) {
      if (word.equals(MAP)) {
        String name = words.remove();
        entries.put(name, new YamlNode.Entry(name, Place.NOWHERE, read(words, depth - 1)));
      } else {
        items.add(read(words, depth - 1));
      }
    }
    words.poll();
    return word.equals(MAP)
        ? new YamlNode.Mapping(entries, Place.NOWHERE)
        : new YamlNode.Sequence(items, Place.NOWHERE);
  }

  private static InvalidGraphException senseless() {
    return new InvalidGraphException(Place.NOWHERE, "the host's facts make no sense");
  }
}
