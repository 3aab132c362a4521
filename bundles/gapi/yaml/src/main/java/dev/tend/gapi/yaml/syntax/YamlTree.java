package dev.tend.gapi.yaml.syntax;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.api.graph.Place;
import dev.tend.api.graph.Problem;
import dev.tend.api.graph.Spelling;
import dev.tend.api.machine.SecretVariables;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * Builds the tree of a YAML file from the parser's events. The library's own tree takes several
 * times the memory, and tries every scalar against the patterns of types that are not wanted here.
 */
final class YamlTree {
  private static final String STANDARD_TAGS = "tag:yaml.org,2002:";

  /** Holds an anchor's name while its node is being read. */
  private static final Node UNFINISHED = new Node.Null(Place.NOWHERE);

  private final String file;
  private final ParserImpl parser;
  private final Problems problems;
  private final Map<String, Node> anchors = new HashMap<>();

  /** The graph outlives the tree, and repeats a few keys very many times. */
  private final Map<String, String> keys = new HashMap<>();

  private long aliasedValues;

  private YamlTree(String file, StreamReader reader, Problems problems) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.file = file;
    this.parser = new ParserImpl(reader, options);
    this.problems = problems;
  }

  static Node parse(String file, String text, Problems problems) throws InvalidGraphException {
    LongLines.refuse(file, text);
    StreamReader reader = new StreamReader(text);
    try {
      return new YamlTree(file, reader, problems).document();
    } catch (RuntimeException broken) {
      // Not only YAMLException: a malformed escape can end in a NumberFormatException.
      throw SyntaxErrors.explain(file, text, reader, broken);
    }
  }

  private Node document() throws InvalidGraphException {
    Node root = new Node.Null(Place.of(file));
    parser.getEvent();
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Place start = place(parser.getEvent());
      Node node = node(parser.getEvent(), 0);
      parser.getEvent();
      if (root instanceof Node.Null) {
        root = node;
      } else if (!(node instanceof Node.Null)) {
        problems.add(
            start,
            "a second YAML document starts here; a file holds only one, so join the two, or move"
                + " this one to a file of its own and include it");
      }
    }
    return root;
  }

  private Node node(Event event, int depth) throws InvalidGraphException {
    Place place = place(event);
    String anchor = ((NodeEvent) event).getAnchor();
    if (event instanceof AliasEvent) {
      return alias(anchor, place);
    }
    if (anchor != null) {
      anchors.put(anchor, UNFINISHED);
    }
    Node node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, place)
            : collection((CollectionStartEvent) event, place, depth);
    if (anchor != null) {
      anchors.put(anchor, node);
    }
    return node;
  }

  @SuppressWarnings("ReferenceEquality")
  private Node alias(String anchor, Place place) throws InvalidGraphException {
    Node node = anchors.get(anchor);
    if (node == null) {
      return faulty(
          place,
          "no anchor &"
              + anchor
              + " comes before this alias"
              + (anchors.isEmpty()
                  ? "; if this is text, put it in quotes"
                  : Spelling.hint(anchor, anchors.keySet())));
    }
    if (node == UNFINISHED) {
      return faulty(place, "the alias *" + anchor + " is inside its own anchor, so it has no end");
    }
    aliasedValues += node.extent().values();
    if (aliasedValues > Extent.MOST_VALUES) {
      throw Extent.tooMany(place);
    }
    return node;
  }

  private Node scalar(ScalarEvent event, Place place) {
    String text = event.getValue();
    String tag = event.getTag();
    if (tag != null) {
      return tagged(tag, new Node.Scalar(text, event.isPlain(), false, place));
    }
    if (!event.isPlain()) {
      return new Node.Scalar(text, false, false, place);
    }
    return switch (text) {
      case "" -> new Node.Null(place, true);
      case "~", "null", "Null", "NULL" -> new Node.Null(place);
      default -> Node.Scalar.plain(text, place);
    };
  }

  private Node collection(CollectionStartEvent event, Place place, int depth)
      throws InvalidGraphException {
    if (depth >= Extent.DEEPEST) {
      throw Extent.tooDeep(place);
    }
    Node node = event.is(Event.ID.MappingStart) ? mapping(place, depth) : sequence(place, depth);
    node.extent().check(place);
    return event.getTag() == null || node instanceof Node.Faulty
        ? node
        : tagged(event.getTag(), node);
  }

  private Node sequence(Place place, int depth) throws InvalidGraphException {
    List<Node> items = new ArrayList<>();
    for (Event event = parser.getEvent();
        !event.is(Event.ID.SequenceEnd);
        event = parser.getEvent()) {
      items.add(node(event, depth + 1));
    }
    return new Node.Sequence(items, place);
  }

  private Node mapping(Place place, int depth) throws InvalidGraphException {
    MappingBuilder map = new MappingBuilder(problems);
    Node fault = null;
    for (Event event = parser.getEvent();
        !event.is(Event.ID.MappingEnd);
        event = parser.getEvent()) {
      Node key = node(event, depth + 1);
      Node value = node(parser.getEvent(), depth + 1);
      if (key instanceof Node.Scalar scalar) {
        String known = keys.putIfAbsent(scalar.text(), scalar.text());
        map.put(known == null ? scalar.text() : known, key.place(), value);
      } else if (key instanceof Node.Mapping) {
        fault =
            faulty(
                place,
                "YAML takes {{ for the start of a map; write a template as !text \"{{ name }}\"");
      } else if (!(key instanceof Node.Faulty)) {
        problems.add(key.place(), "a key must be text, but here is " + key.sort());
      }
    }
    map.merge();
    return fault == null ? map.build(place) : fault;
  }

  private Node tagged(String fullTag, Node node) {
    String spelling =
        fullTag.startsWith(STANDARD_TAGS)
            ? "!!" + fullTag.substring(STANDARD_TAGS.length())
            : fullTag;
    Place place = node.place();
    Tag tag = Tag.spelt(spelling);
    if (tag == Tag.SECRET
        && node instanceof Node.Mapping source
        && source.get("env") instanceof Node.Scalar variable) {
      // A secret is read on first use, which may be never, or after another's command has run.
      SecretVariables.add(variable.text());
    }
    if (tag != null) {
      return new Node.Tagged(tag, node, place);
    }
    return switch (spelling) {
      case "!!null" -> new Node.Null(place);
      case "!!map", "!!seq", "!!merge" -> node;
      case "!!str", "!!int", "!!float", "!!bool", "!!timestamp" ->
          node instanceof Node.Scalar scalar
              ? new Node.Scalar(scalar.text(), !spelling.equals("!!str"), false, place)
              : faulty(place, spelling + " cannot mark " + node.sort());
      case "!" ->
          faulty(
              place,
              "YAML would drop this \"!\"; put the text in quotes, or in a condition write \"not\"");

      default ->
          faulty(place, "there is no tag " + spelling + Spelling.hint(spelling, Tag.spellings()));
    };
  }

  private Node faulty(Place place, String message) {
    problems.add(place, message);
    return new Node.Faulty(new Problem(place, message));
  }

  private Place place(Event event) {
    Mark mark = event.getStartMark();
    return new Place(file, mark.getLine() + 1, mark.getColumn() + 1);
  }
}
