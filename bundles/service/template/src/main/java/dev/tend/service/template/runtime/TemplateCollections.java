package dev.tend.service.template.runtime;

import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The lists and maps that a template treats specially. Any other is a plain Java one. */
@SuppressWarnings("serial")
public final class TemplateCollections {
  private TemplateCollections() {}

  /** A list that prints in round brackets, and cannot be changed. */
  public static class Tuple extends ArrayList<Object> {
    public Tuple(List<?> items) {
      super(items);
    }
  }

  /** What {@code groupby} gives: a pair whose parts are also named grouper and list. */
  public static final class Group extends Tuple implements TemplateObject {
    public Group(Object grouper, List<?> list) {
      super(List.of(grouper, list));
    }

    @Override
    public @Nullable Object attribute(String name) {
      return name.equals("grouper") ? getFirst() : name.equals("list") ? getLast() : null;
    }
  }

  /** A list whose making has been counted as work, so that passing it on is free. */
  public static final class WrittenList extends ArrayList<Object> {
    public WrittenList(List<?> items) {
      super(items);
    }
  }

  /** What {@code namespace()} gives: the only map whose entries {@code set} can change. */
  public static final class Namespace extends HashMap<String, Object> {}

  /** A variable's list, whose items are read on demand. A change goes to a copy of its own. */
  public static final class LazyList extends AbstractList<Object> {
    private final int size;
    private final IntFunction<Object> item;
    private final Map<Integer, Object> collectionsRead = new HashMap<>();
    private @Nullable List<Object> copy;

    public LazyList(int size, IntFunction<Object> item) {
      this.size = size;
      this.item = item;
    }

    @Override
    public Object get(int index) {
      return copy != null
          ? copy.get(index)
          : read(collectionsRead, Objects.checkIndex(index, size), item::apply);
    }

    @Override
    public int size() {
      return copy == null ? size : copy.size();
    }

    List<Object> changeable() {
      if (copy == null) {
        copy = new ArrayList<>(this);
      }
      return copy;
    }
  }

  /** A variable's map, whose values are read on demand. A change goes to a copy of its own. */
  public static final class LazyMap extends AbstractMap<String, Object> {
    private final Set<String> keys;
    private final Function<String, Object> value;
    private final Map<String, Object> collectionsRead = new HashMap<>();
    private @Nullable Map<String, Object> copy;

    public LazyMap(Set<String> keys, Function<String, Object> value) {
      this.keys = keys;
      this.value = value;
    }

    @Override
    public @Nullable Object get(Object key) {
      if (copy != null) {
        return copy.get(key);
      }
      return keys.contains(key) ? read(collectionsRead, (String) key, value) : null;
    }

    @Override
    public boolean containsKey(Object key) {
      return keySet().contains(key);
    }

    @Override
    public int size() {
      return keySet().size();
    }

    @Override
    public Set<String> keySet() {
      return copy == null ? keys : copy.keySet();
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      return (copy == null ? readAll() : copy).entrySet();
    }

    /** The keys that the variable has, none of which is a secret. */
    Set<String> declaredKeys() {
      return keys;
    }

    Map<String, Object> changeable() {
      if (copy == null) {
        copy = readAll();
      }
      return copy;
    }

    private Map<String, Object> readAll() {
      Map<String, Object> all = new LinkedHashMap<>();
      keys.forEach(key -> all.put(key, read(collectionsRead, key, value)));
      return all;
    }
  }

  /** A list or map that methods such as {@code append} can change: this one, or else a copy. */
  public static Object changeable(Object collection) {
    if (collection instanceof List<?> list) {
      return list instanceof ArrayList || list instanceof LazyList ? list : new WrittenList(list);
    }
    return collection instanceof HashMap || collection instanceof LazyMap
        ? collection
        : new LinkedHashMap<>((Map<?, ?>) collection);
  }

  /** A part that is itself a list or map is kept, so that a change to it is seen later. */
  private static <K> Object read(Map<K, Object> kept, K key, Function<K, Object> reader) {
    Object part = kept.get(key);
    if (part == null) {
      part = reader.apply(key);
      if (part instanceof List || part instanceof Map) {
        kept.put(key, part);
      }
    }
    return part;
  }
}
