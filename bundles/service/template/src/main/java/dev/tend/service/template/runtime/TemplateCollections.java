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

  /** A list that prints in round brackets. */
  public static final class Tuple extends ArrayList<Object> {
    public Tuple(List<?> items) {
      super(items);
    }
  }

  /** A list that the template wrote out or sliced, and may therefore append to. */
  public static final class AppendableList extends ArrayList<Object> {
    public AppendableList(List<?> items) {
      super(items);
    }
  }

  /** What {@code namespace()} gives: the only map whose entries {@code set} can change. */
  public static final class Namespace extends HashMap<String, Object> {}

  /** A variable's list, whose items are read on demand. */
  public static final class LazyList extends AbstractList<Object> {
    private final int size;
    private final IntFunction<Object> item;

    public LazyList(int size, IntFunction<Object> item) {
      this.size = size;
      this.item = item;
    }

    @Override
    public Object get(int index) {
      return item.apply(Objects.checkIndex(index, size));
    }

    @Override
    public int size() {
      return size;
    }
  }

  /** A variable's map, whose values are read on demand. */
  public static final class LazyMap extends AbstractMap<String, Object> {
    private final Set<String> keys;
    private final Function<String, Object> value;

    public LazyMap(Set<String> keys, Function<String, Object> value) {
      this.keys = keys;
      this.value = value;
    }

    @Override
    public @Nullable Object get(Object key) {
      return keys.contains(key) ? value.apply((String) key) : null;
    }

    @Override
    public boolean containsKey(Object key) {
      return keys.contains(key);
    }

    @Override
    public int size() {
      return keys.size();
    }

    @Override
    public Set<String> keySet() {
      return keys;
    }

    @Override
    public Set<Entry<String, Object>> entrySet() {
      Map<String, Object> all = new LinkedHashMap<>();
      keys.forEach(key -> all.put(key, value.apply(key)));
      return all.entrySet();
    }
  }
}
