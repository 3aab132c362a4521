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
final class YamlNodeParser {
  private static final int MAX_LINE_LENGTH = 2 << 20;
  private static final String STANDARD_TAGS = "tag:yaml.org,2002:";

  /** Holds an anchor's name while its node is being read. */
  private static final YamlNode UNFINISHED = new YamlNode.Null(Place.NOWHERE);

  private final String file;
  private final ParserImpl parser;
  private final ProblemCollector problems;
  private final Map<String, YamlNode> anchors = new HashMap<>();

  /** Interns keys, because the graph keeps them, and repeats a few of them very many times. */
  private final Map<String, String> keys = new HashMap<>();

  private long aliasedValues;

  private YamlNodeParser(String file, StreamReader reader, ProblemCollector problems) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.file = file;
    this.parser = new ParserImpl(reader, options);
    this.problems = problems;
  }

  static YamlNode parse(String file, String text, ProblemCollector problems)
      throws InvalidGraphException {
    checkLineLengths(file, text);
    StreamReader reader = new StreamReader(text);
    try {
      return new YamlNodeParser(file, reader, problems).document();
    } catch (RuntimeException broken) {
      // Not only YAMLException: a malformed escape can end in a NumberFormatException.
      throw YamlSyntaxErrors.explain(file, text, reader, broken);
    }
  }

  /** SnakeYAML's time grows with the square of a line's length. */
  private static void checkLineLengths(String file, String text) throws InvalidGraphException {
    int start = 0;
    while (text.length() - start > MAX_LINE_LENGTH) {
      int lastBreak = text.lastIndexOf('\n', start + MAX_LINE_LENGTH);
      if (lastBreak < start) {
        throw new InvalidGraphException(
            Place.of(file),
            "a line is longer than 2 MiB; break it up, or keep such content in a file of its own");
      }
      start = lastBreak + 1;
    }
  }

  private YamlNode document() throws InvalidGraphException {
    YamlNode root = new YamlNode.Null(Place.of(file));
    parser.getEvent();
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Place start = place(parser.getEvent());
      YamlNode node = node(parser.getEvent(), 0);
      parser.getEvent();
      if (root instanceof YamlNode.Null) {
        root = node;
      } else if (!(node instanceof YamlNode.Null)) {
        problems.add(
            start,
            "a second YAML document starts here; a file holds only one, so join the two, or move"
                + " this one to a file of its own and include it");
      }
    }
    return root;
  }

  private YamlNode node(Event event, int depth) throws InvalidGraphException {
    Place place = place(event);
    String anchor = ((NodeEvent) event).getAnchor();
    if (event instanceof AliasEvent) {
      return alias(anchor, place);
    }
    if (anchor != null) {
      anchors.put(anchor, UNFINISHED);
    }
    YamlNode node =
        event instanceof ScalarEvent scalar
            ? scalar(scalar, place)
            : collection((CollectionStartEvent) event, place, depth);
    if (anchor != null) {
      anchors.put(anchor, node);
    }
    return node;
  }

  @SuppressWarnings("ReferenceEquality")
  private YamlNode alias(String anchor, Place place) throws InvalidGraphException {
    YamlNode node = anchors.get(anchor);
    if (node == null) {
      String cure =
          anchors.isEmpty()
              ? "; if this is text, put it in quotes"
              : Spelling.hint(anchor, anchors.keySet());
      return faulty(place, "no anchor &" + anchor + " comes before this alias" + cure);
    } else if (node == UNFINISHED) {
      return faulty(place, "the alias *" + anchor + " is inside its own anchor, so it has no end");
    }
    aliasedValues += node.expandedSize().values();
    if (aliasedValues > ExpandedSize.MAX_VALUES) {
      throw ExpandedSize.tooMany(place);
    }
    return node;
  }

  private YamlNode scalar(ScalarEvent event, Place place) {
    String text = event.getValue();
    String tag = event.getTag();
    if (tag != null) {
      return tagged(tag, new YamlNode.Scalar(text, event.isPlain(), place));
    }
    if (!event.isPlain()) {
      return new YamlNode.Scalar(text, false, place);
    }
    return switch (text) {
      case "" -> new YamlNode.Null(place, true);
      case "~", "null", "Null", "NULL" -> new YamlNode.Null(place);
      default -> YamlNode.Scalar.plain(text, place);
    };
  }

  private YamlNode collection(CollectionStartEvent event, Place place, int depth)
      throws InvalidGraphException {
    if (depth >= ExpandedSize.MAX_DEPTH) {
      throw new InvalidGraphException(place, ExpandedSize.TOO_DEEP);
    }
    YamlNode node =
        event.is(Event.ID.MappingStart) ? mapping(place, depth) : sequence(place, depth);
    node.expandedSize().check(place);
    return event.getTag() == null || node instanceof YamlNode.Faulty
        ? node
        : tagged(event.getTag(), node);
  }

  private YamlNode sequence(Place place, int depth) throws InvalidGraphException {
    List<YamlNode> items = new ArrayList<>();
    for (Event event = parser.getEvent();
        !event.is(Event.ID.SequenceEnd);
        event = parser.getEvent()) {
      items.add(node(event, depth + 1));
    }
    return new YamlNode.Sequence(items, place);
  }

  private YamlNode mapping(Place place, int depth) throws InvalidGraphException {
    MappingBuilder map = new MappingBuilder(problems);
    YamlNode fault = null;
    for (Event event = parser.getEvent();
        !event.is(Event.ID.MappingEnd);
        event = parser.getEvent()) {
      YamlNode key = node(event, depth + 1);
      YamlNode value = node(parser.getEvent(), depth + 1);
      if (key instanceof YamlNode.Scalar scalar) {
        String known = keys.putIfAbsent(scalar.text(), scalar.text());
        map.put(known == null ? scalar.text() : known, key.place(), value);
      } else if (key instanceof YamlNode.Mapping) {
        fault =
            faulty(
                place,
                "YAML takes {{ for the start of a map; write a template as !text \"{{ name }}\", or among Ansible's variables as \"{{ name }}\"");
      } else if (!(key instanceof YamlNode.Faulty)) {
        problems.add(key.place(), "a key must be text, but here is " + key.describeType());
      }
    }
    map.merge();
    return fault == null ? map.build(place) : fault;
  }

  private YamlNode tagged(String fullTag, YamlNode node) {
    String spelling =
        fullTag.startsWith(STANDARD_TAGS)
            ? "!!" + fullTag.substring(STANDARD_TAGS.length())
            : fullTag;
    Place place = node.place();
    YamlTag tag = YamlTag.withSpelling(spelling);
    if (tag == YamlTag.SECRET
        && node instanceof YamlNode.Mapping source
        && source.get("env") instanceof YamlNode.Scalar variable) {
      // Secrets are read lazily, so the variable is hidden from child processes right away.
      SecretVariables.add(variable.text());
    }
    if (tag == YamlTag.ANSIBLE && !(node instanceof YamlNode.Scalar)) {
      return AnsibleVariablesParser.convert(node, true);
    } else if (tag != null) {
      return new YamlNode.Tagged(tag, node, place);
    }
    return switch (spelling) {
      case "!!null" -> new YamlNode.Null(place);
      case "!unsafe" -> AnsibleVariablesParser.convert(node, false);
      case "!vault", "!vault-encrypted" -> AnsibleVariablesParser.refuseVault(place);
      case "!!map", "!!seq", "!!merge" -> node;
      case "!!str", "!!int", "!!float", "!!bool", "!!timestamp" ->
          node instanceof YamlNode.Scalar scalar
              ? new YamlNode.Scalar(scalar.text(), !spelling.equals("!!str"), place)
              : faulty(place, spelling + " cannot mark " + node.describeType());
      case "!" ->
          faulty(
              place,
              "YAML would drop this \"!\"; put the text in quotes, or in a condition write \"not\"");
      default ->
          faulty(
              place, "there is no tag " + spelling + Spelling.hint(spelling, YamlTag.spellings()));
    };
  }

  private YamlNode faulty(Place place, String message) {
    problems.add(place, message);
    return new YamlNode.Faulty(new Problem(place, message));
  }

  private Place place(Event event) {
    Mark mark = event.getStartMark();
    return new Place(file, mark.getLine() + 1, mark.getColumn() + 1);
  }
}
