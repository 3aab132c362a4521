package dev.tend.gapi.yaml.template;

import dev.tend.api.graph.Problem;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Shows nodes to a template as read-only data. Nothing is copied, and a secret counts as read only
 * when the template reaches it, not the map around it.
 */
final class Views {
  private final Set<String> shownSecrets = new HashSet<>();
  private final boolean forCondition;
  private UnaryOperator<YamlNode.Scalar> replacement = UnaryOperator.identity();
  private final Consumer<Problem> onBlank;

  /** The consumer hears of each text that is read although it lacks a part. */
  Views(boolean forCondition, Consumer<Problem> onBlank) {
    this.forCondition = forCondition;
    this.onBlank = onBlank;
  }

  /** From now on the template sees each secret as the function gives it. */
  void replaceSecrets(UnaryOperator<YamlNode.Scalar> with) {
    replacement = with;
  }

  Set<String> shownSecrets() {
    return shownSecrets;
  }

  Object of(YamlNode node) {
    return switch (node) {
      case YamlNode.Scalar scalar -> {
        if (scalar.secret()) {
          shownSecrets.add(scalar.text());
        }
        YamlNode.Scalar seen = scalar.secret() ? replacement.apply(scalar) : scalar;
        yield seen.plain() ? Typed.of(seen) : seen.text();
      }
      case YamlNode.Sequence list -> new ListView(list);
      case YamlNode.Mapping map -> new MapView(map.entries());
      case YamlNode.Null unset -> new Data.None(false, forCondition && unset.blank());
      case YamlNode.IncompleteText lacking when lacking.isEmpty() ->
          new Data.None(true, forCondition);
      case YamlNode.IncompleteText lacking -> {
        onBlank.accept(lacking.problem());
        yield of(lacking.text());
      }
      default ->
          throw new Mistake(
              "a template cannot read "
                  + node.describeType()
                  + "; let it fill a whole field, with !var");
    };
  }

  private final class ListView extends AbstractList<Object> {
    private final YamlNode.Sequence list;

    ListView(YamlNode.Sequence list) {
      this.list = list;
    }

    @Override
    public Object get(int index) {
      return Views.this.of(list.items().get(index));
    }

    @Override
    public int size() {
      return list.items().size();
    }
  }

  final class MapView extends AbstractMap<String, Object> {
    private final Map<String, YamlNode.Entry> entries;

    MapView(Map<String, YamlNode.Entry> entries) {
      this.entries = entries;
    }

    @Override
    public @Nullable Object get(Object key) {
      YamlNode.Entry entry = entries.get(key);
      return entry == null ? null : Views.this.of(entry.value());
    }

    @Override
    public boolean containsKey(Object key) {
      return entries.containsKey(key);
    }

    @Override
    public Set<String> keySet() {
      return entries.keySet();
    }

    @Override
    public Set<Map.Entry<String, Object>> entrySet() {
      return new AbstractSet<>() {
        @Override
        public Iterator<Map.Entry<String, Object>> iterator() {
          return entries.values().stream()
              .map(entry -> Map.entry(entry.key(), Views.this.of(entry.value())))
              .iterator();
        }

        @Override
        public int size() {
          return entries.size();
        }
      };
    }
  }
}
