package dev.tend.service.template.filter;

import dev.tend.service.template.runtime.Conversions;
import dev.tend.service.template.runtime.NoneValue;
import dev.tend.service.template.runtime.RenderState;
import dev.tend.service.template.runtime.TemplateException;
import dev.tend.service.template.runtime.Yaml11Scalars;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML text into a template's values, with the types of YAML 1.1. */
record YamlDocumentReader(RenderState state) {
  private static final int MAX_DEPTH = 50;
  private static final int STEPS_PER_NODE = 10;
  private static final Tag UNQUOTED = new Tag("?unquoted");
  private static final List<Tag> KNOWN_TAGS =
      List.of(UNQUOTED, Tag.STR, Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL, Tag.SEQ, Tag.MAP);

  /** SnakeYAML's own rules for numbers differ from PyYAML's, as in {@code 1e3}. */
  private static final class UntypedResolver extends Resolver {
    @Override
    public Tag resolve(NodeId kind, String value, boolean implicit) {
      return kind == NodeId.scalar && implicit ? UNQUOTED : super.resolve(kind, value, false);
    }
  }

  static List<Object> readAll(String text, RenderState state) {
    state.countSteps(text.length() / 10);
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    // The limit on steps stops aliases that multiply.
    options.setMaxAliasesForCollections(Integer.MAX_VALUE);
    List<Object> documents = new ArrayList<>();
    try {
      Composer composer =
          new Composer(
              new ParserImpl(new StreamReader(text), options), new UntypedResolver(), options);
      while (composer.checkNode()) {
        documents.add(new YamlDocumentReader(state).value(composer.getNode()));
      }
    } catch (YAMLException malformed) {
      throw new TemplateException(
          malformed instanceof MarkedYAMLException marked && marked.getProblemMark() != null
              ? "the text is no valid YAML; see its line " + (marked.getProblemMark().getLine() + 1)
              : "the YAML has a control character, over 3 million characters, or over 50 levels");
    }
    return documents;
  }

  private Object value(Node node) {
    state.countSteps(STEPS_PER_NODE);
    if (node.isTwoStepsConstruction()) {
      throw new TemplateException("an alias in the YAML lies inside its own anchor");
    } else if (!KNOWN_TAGS.contains(node.getTag())) {
      throw new TemplateException("the YAML has a tag other than those of JSON's types");
    } else if (node instanceof SequenceNode list) {
      List<Object> items = new ArrayList<>();
      list.getValue().forEach(item -> items.add(value(item)));
      return items;
    } else if (node instanceof MappingNode map) {
      return map(map);
    }
    String text = ((ScalarNode) node).getValue();
    if (node.getTag().equals(Tag.STR)) {
      return text;
    } else if (node.getTag().equals(Tag.FLOAT)) {
      return NumberFilters.fraction(Yaml11Scalars.valueOf(text));
    }
    return text.matches("|~|null|Null|NULL") ? NoneValue.NONE : Yaml11Scalars.valueOf(text);
  }

  /** The map's own keys win over those that {@code <<} merges in, and earlier maps over later. */
  private Map<Object, Object> map(MappingNode node) {
    Map<Object, Object> merged = new LinkedHashMap<>();
    Map<Object, Object> own = new LinkedHashMap<>();
    for (NodeTuple entry : node.getValue()) {
      Object key = value(entry.getKeyNode());
      Object value = value(entry.getValueNode());
      if (key.equals("<<") && entry.getKeyNode().getTag().equals(UNQUOTED)) {
        List<?> maps = value instanceof List<?> several ? several : List.of(value);
        maps.reversed().forEach(map -> merged.putAll(Conversions.toMap(map)));
      } else {
        own.put(key instanceof NoneValue ? "None" : Conversions.toText(key), value);
      }
    }
    merged.putAll(own);
    return merged;
  }
}
