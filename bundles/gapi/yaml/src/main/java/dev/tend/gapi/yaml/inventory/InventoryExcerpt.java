package dev.tend.gapi.yaml.inventory;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.DocumentParser;
import dev.tend.gapi.yaml.syntax.ExpectNode;
import dev.tend.gapi.yaml.syntax.ProblemCollector;
import dev.tend.gapi.yaml.syntax.YamlNode;
import dev.tend.gapi.yaml.syntax.YamlTag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;

/**
 * What a remote host gets in place of the inventory: the names of all groups and hosts, and the
 * values that it reads. A value that was left out is an error to read, and never seems undefined.
 * The file is a flat list of words, so that values may be as deep as in any other file.
 */
final class InventoryExcerpt implements Inventory {
  static final String KEY = "tend inventory excerpt";

  /** The word that says what a node is. */
  enum Form {
    SCALAR,
    NULL,
    FAULTY,
    TAGGED,
    LIST,
    MAP,
    NOT_SENT
  }

  private static final String NOT_SENT =
      " not sent to this host, because the initiator did not foresee that it would be read. Send"
          + " the graph again; if that does not help, let no value that only this host knows"
          + " decide whether it is read";

  private final Path file;
  private final Iterator<YamlNode> words;
  private final Map<String, List<String>> groups = new LinkedHashMap<>();
  private final Map<String, List<String>> groupsByHost = new HashMap<>();
  private final Map<String, Map<String, YamlNode.Entry>> hosts = new HashMap<>();

  private InventoryExcerpt(Path file, List<YamlNode> words) {
    this.file = file;
    this.words = words.iterator();
  }

  static boolean isExcerpt(String text) {
    return text.startsWith("{\"" + KEY + '"');
  }

  static InventoryExcerpt parse(Path file, String text) throws InvalidGraphException {
    try {
      var root = DocumentParser.parseMap(file + ".json", text, KEY, new ProblemCollector());
      InventoryExcerpt excerpt = new InventoryExcerpt(file, ExpectNode.oneOrMore(root.get(KEY)));
      excerpt.readAll();
      return excerpt;
    } catch (InvalidGraphException | IllegalArgumentException | NoSuchElementException damaged) {
      throw new InvalidGraphException(
          Place.of(file.toString()), "this excerpt of the inventory is damaged; send it again");
    }
  }

  private void readAll() {
    for (int left = number(); left > 0; left--) {
      List<String> members = new ArrayList<>();
      String group = word();
      groups.put(group, members);
      for (int size = number(); members.size() < size; ) {
        members.add(word());
        groupsByHost.computeIfAbsent(members.getLast(), _ -> new ArrayList<>()).add(group);
      }
    }
    for (int left = number(); left > 0; left--) {
      hosts.put(word(), entries());
    }
  }

  private Map<String, YamlNode.Entry> entries() {
    Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
    for (int left = number(); left > 0; left--) {
      YamlNode.Entry entry = new YamlNode.Entry(word(), place(), node());
      entries.put(entry.key(), entry);
    }
    return entries;
  }

  private YamlNode node() {
    Place place = place();
    boolean fromAnsible = flag();
    YamlNode node =
        switch (Form.valueOf(word())) {
          case SCALAR -> new YamlNode.Scalar(word(), flag(), place);
          case NULL -> new YamlNode.Null(place, flag());
          case FAULTY -> new YamlNode.Faulty(new Problem(place, word()));
          case TAGGED -> new YamlNode.Tagged(YamlTag.valueOf(word()), node(), place);
          case LIST -> new YamlNode.Sequence(items(), place);
          case MAP -> new YamlNode.Mapping(entries(), place);
          case NOT_SENT -> new YamlNode.Faulty(new Problem(place, "this value was" + NOT_SENT));
        };
    return fromAnsible ? node.asAnsible() : node;
  }

  private List<YamlNode> items() {
    List<YamlNode> items = new ArrayList<>();
    for (int left = number(); left > 0; left--) {
      items.add(node());
    }
    return items;
  }

  private Place place() {
    return new Place(file.resolveSibling(word()).toString(), number(), number());
  }

  private String word() {
    if (words.next() instanceof YamlNode.Scalar word) {
      return word.text();
    }
    throw new NoSuchElementException();
  }

  private int number() {
    return Integer.parseInt(word());
  }

  private boolean flag() {
    return Boolean.parseBoolean(word());
  }

  @Override
  public Path file() {
    return file;
  }

  @Override
  public Map<String, List<String>> groups() {
    return groups;
  }

  @Override
  public List<String> groupsOf(String host) {
    return groupsByHost.getOrDefault(host, List.of());
  }

  @Override
  public List<Map<String, YamlNode.Entry>> layersOf(String host) throws InvalidGraphException {
    Map<String, YamlNode.Entry> variables = hosts.get(host);
    if (variables == null) {
      throw new InvalidGraphException(
          Place.of(file.toString()), "the variables of " + host + " were" + NOT_SENT);
    }
    return List.of(variables);
  }
}
